// The default method, from features to judgements. docs/labels.md explains each step.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "detect/labels/labels.hpp"
#include "detect/labels/map.hpp"
#include "detect/labels/opinions.hpp"
#include "detect/labels/paper/paper.hpp"
#include "detect/labels/strangeness.hpp"
#include "detect/labels/whole_labels.hpp"
#include "detect/labels/witnesses.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

constexpr std::size_t kSmallestLabel = 3;  // of two that disagree, nothing says which is wrong
constexpr float kLeastTrust = 0.02F;
constexpr double kCentreWeight = 2.5;
constexpr double kNeighbourWeight = 3.5;
constexpr double kRegressionWeight = 5.0;

struct Hearing {
  Matrix points;
  Neighbourhood neighbourhood;
  Opinions opinions;
};

std::vector<float> trust_after(const Examples& examples, const Hearing* earlier) {
  std::vector<float> trust(examples.size(), 1);
  for (std::size_t e = 0; earlier != nullptr && e < trust.size(); ++e) {
    if (!examples.confirmed[e]) trust[e] = std::max<float>(kLeastTrust, 1 - earlier->opinions.doubt(e));
  }
  return trust;
}

// The first hearing trusts every claim, and serves only to say which ones the second should not learn from.
// It does without the regression, the one costly witness.
Hearing hear(const Matrix& normal, const Examples& examples, const Hearing* earlier, std::uint64_t seed) {
  const std::vector<float> trust = trust_after(examples, earlier);
  Hearing hearing{whiten(normal, examples, trust)};
  const Centres centres = label_centres(hearing.points, examples, trust);
  const Ballot& ballot = hearing.opinions.ballot = make_ballot(examples, hearing.points, centres, seed);
  const Scene scene{examples, hearing.points, trust, ballot};

  const Matrix by_centre = centre_fit(scene, centres);
  hearing.neighbourhood = neighbour_fit(scene, earlier == nullptr ? nullptr : &earlier->neighbourhood);
  const Matrix& by_neighbours = hearing.neighbourhood.fit;
  std::vector<Witness> witnesses = {{by_centre, kCentreWeight}, {by_neighbours, kNeighbourWeight}};
  Matrix by_regression;
  if (earlier != nullptr && examples.label_count() > 1) {
    by_regression = regression_fit(scene, seed);
    witnesses.push_back({by_regression, kRegressionWeight});
  }
  hearing.opinions.beliefs = weigh_witnesses(examples, ballot, witnesses);
  hearing.opinions.strangeness = strangeness(examples, ballot, by_centre, by_neighbours);
  return hearing;
}

void add_neighbours(const Examples& examples, const Neighbourhood& neighbourhood, Judgements& result) {
  for (std::size_t e = 0; e < examples.size(); ++e) {
    Judgement& judgement = result.claims[examples.claim[e]];
    if (!judgement.flagged) continue;
    for (const Near& near : neighbourhood.of(e)) {
      if (!near.found()) break;
      const std::size_t item = examples.item[near.index];
      if (std::ranges::count(judgement.neighbours, item, &Neighbour::item) > 0) continue;
      judgement.neighbours.push_back({item, std::exp(-near.distance)});
    }
  }
}

Judgements judge_automatically(const LabelledRows& rows, const JudgeOptions& options) {
  const Matrix normal = normalise(rows.features, options.seed);
  if (normal.columns == 0 && rows.features.rows >= kSmallestLabel) {
    return unjudged(rows.claims.size(), rows.label_count, "all items have the same features");
  }
  Judgements result = unjudged(rows.claims.size(), rows.label_count,
                               fmt::format("its label has fewer than {} items", kSmallestLabel));
  if (normal.columns == 0) return result;
  const Examples examples = make_examples(rows.claims, normal.rows, rows.cohorts, kSmallestLabel);
  if (examples.size() == 0) {
    result.map = draw_map(whiten(normal, examples, {}), options.seed);
    return result;
  }
  Hearing hearing = hear(normal, examples, nullptr, options.seed);
  hearing.points = {};
  hearing = hear(normal, examples, &hearing, options.seed);

  deliver(examples, hearing.opinions, options, result);
  add_neighbours(examples, hearing.neighbourhood, result);
  for (LabelJudgement& cluster : find_clusters(examples, hearing.points)) result.labels.push_back(std::move(cluster));
  result.map = draw_map(hearing.points, options.seed);
  return result;
}

}  // namespace
}  // namespace labels

Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options) {
  return options.method == "auto" ? labels::judge_automatically(rows, options) : judge_by_paper(rows, options);
}

}  // namespace oddnote::detect
