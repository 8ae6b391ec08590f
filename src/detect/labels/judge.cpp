// The default method, from features to judgements. docs/labels.md explains each step.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "detect/labels/assessment.hpp"
#include "detect/labels/base_classifiers.hpp"
#include "detect/labels/labels.hpp"
#include "detect/labels/map.hpp"
#include "detect/labels/outlyingness.hpp"
#include "detect/labels/paper/paper.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

constexpr std::size_t kSmallestLabel = 3;  // of two that disagree, nothing says which is wrong
constexpr float kLeastTrust = 0.05F;

// Log-odds per unit of each fit, before the collection has had its say.
constexpr double kCentreWeight = 2.5;
constexpr double kCentreLeeway = 1.0;
constexpr double kNeighbourWeight = 2.0;
constexpr double kRegressionWeight = 7.5;

struct Pass {
  Views views;
  Neighbourhood neighbourhood;
  Assessment assessment;
};

std::vector<float> trust_after(const Examples& examples, const Pass* earlier) {
  std::vector<float> trust(examples.size(), 1);
  if (earlier == nullptr) return trust;
  parallel_for(trust.size(), [&](std::size_t e) {
    trust[e] = std::max(kLeastTrust, static_cast<float>(1 - earlier->assessment.error_probability(e)));
  });
  return trust;
}

// The first pass trusts every claim, and serves only to say which ones the second should not learn from.
// It makes do with two of the four classifiers.
Pass run_pass(const Matrix& normal, const Examples& examples, const Outlyingness& outlyingness,
              const Pass* earlier, std::uint64_t seed) {
  const std::vector<float> trust = trust_after(examples, earlier);
  Views views = make_views(normal, examples, trust);
  const Matrix& points = views.whitened;
  const Centres centres = label_centres(points, examples, trust);
  Candidates candidates = make_candidates(examples, points, centres, seed);
  const TrainingSet training{examples, points, trust, candidates};

  const Matrix by_centre = centre_fit(training, centres);
  Neighbourhood neighbourhood =
      neighbour_fit(training, earlier == nullptr ? nullptr : &earlier->neighbourhood);
  std::vector<BaseScores> classifiers = {{by_centre, kCentreWeight, kCentreLeeway},
                                         {neighbourhood.fit, kNeighbourWeight}};
  Matrix by_regression;
  Matrix by_plain_neighbours;
  if (earlier != nullptr && examples.label_count() > 1) {
    by_regression = regression_fit(training, seed);
    classifiers.push_back({by_regression, kRegressionWeight});
    by_plain_neighbours =
        neighbour_fit({examples, views.plain, trust, candidates}, &earlier->neighbourhood).fit;
    classifiers.push_back({by_plain_neighbours, kNeighbourWeight});
  }
  Assessment assessment(examples, std::move(candidates), classifiers, &outlyingness);
  return {std::move(views), std::move(neighbourhood), std::move(assessment)};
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
    result.map = draw_map(make_views(normal, examples, {}).plain, options.seed);
    return result;
  }
  const Outlyingness outlyingness(rows.features, examples, options.seed);
  Pass pass = run_pass(normal, examples, outlyingness, nullptr, options.seed);
  pass.views = {};
  pass = run_pass(normal, examples, outlyingness, &pass, options.seed);

  pass.assessment.deliver(options, result);
  add_neighbours(examples, pass.neighbourhood, result);
  for (LabelJudgement& cluster : find_clusters(examples, pass.views)) {
    result.labels.push_back(std::move(cluster));
  }
  result.map = draw_map(pass.views.whitened, options.seed);
  return result;
}

}  // namespace
}  // namespace labels

Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options) {
  return options.method == "auto" ? labels::judge_automatically(rows, options)
                                  : judge_by_paper(rows, options);
}

}  // namespace oddnote::detect
