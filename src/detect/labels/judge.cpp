// The default method, from features to judgements. docs/labels.md explains each step.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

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

// Log-odds per unit of each fit, before the collection has had its say. Fitted by scripts/fit/labels.py.
constexpr double kCentreWeight = 2.5;
constexpr double kCentreLeeway = 1.0;
constexpr double kNeighbourWeight = 2.0;
constexpr double kRegressionWeight = 7.5;
constexpr double kGroupWeight = 1.0;
constexpr double kMostGroupWeight = 3.0;  // an artist may change genre: the features must have their say

// The examples as one pass sees them.
struct Pass {
  Pass(const Matrix& normal, const Examples& examples, std::vector<float> weights, std::uint64_t seed)
      : trust(std::move(weights)),
        views(make_views(normal, examples, trust)),
        centres(label_centres(views.whitened, examples, trust)),
        candidates(make_candidates(examples, views.whitened, centres, seed)) {}

  std::vector<float> trust;
  Views views;
  Centres centres;
  Candidates candidates;
};

struct Screening {
  std::vector<float> trust;
  Neighbourhood neighbourhood;
};

// The first pass trusts every claim, and serves only to say which ones the second should not learn from.
// It makes do with two of the classifiers.
Screening screen(const Matrix& normal, const Examples& examples, const Outlyingness& outlyingness,
                 std::uint64_t seed) {
  const Pass pass(normal, examples, std::vector<float>(examples.size(), 1), seed);
  const TrainingSet training{examples, pass.views.whitened, pass.trust, pass.candidates};
  Neighbourhood neighbourhood = neighbour_fit(training, nullptr);
  const Assessment assessment(examples, pass.candidates,
                              {{centre_fit(training, pass.centres), kCentreWeight, kCentreLeeway},
                               {neighbourhood.fit, kNeighbourWeight}},
                              &outlyingness);
  // A rejected claim is trusted as if it were unreviewed. Were the classifiers cleaned of just the errors
  // that they can see, they would grow too sure that none is left.
  std::vector<float> trust = pass.trust;
  for (std::size_t e = 0; e < trust.size(); ++e) {
    if (!examples.confirmed(e))
      trust[e] = std::max(kLeastTrust, static_cast<float>(assessment.plausibility(e)));
  }
  return {std::move(trust), std::move(neighbourhood)};
}

// A cluster needs no finding if most of it is reviewed or reported as a batch. And a tag that the features
// say nothing about is bound to hold clusters.
void add_clusters(const Examples& examples, const Views& views, Judgements& result) {
  std::set<std::pair<std::size_t, std::size_t>> dealt_with;
  for (const LabelJudgement& batch : result.labels) {
    for (const std::size_t item : batch.items) dealt_with.emplace(batch.label, item);
  }
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.verdict[e] != Verdict::none)
      dealt_with.emplace(examples.given_label[examples.label[e]], examples.item[e]);
  }
  for (LabelJudgement& cluster : find_clusters(examples, views)) {
    if (std::ranges::binary_search(result.uninformative, cluster.label)) continue;
    const std::size_t known = std::erase_if(cluster.items, [&](std::size_t item) {
      return dealt_with.contains({cluster.label, item});
    });
    if (known < cluster.items.size()) result.labels.push_back(std::move(cluster));
  }
}

void add_neighbours(const Examples& examples, const Neighbourhood& neighbourhood, Judgements& result) {
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.rejected(e)) continue;
    Judgement& judgement = result.claims[examples.claim[e]];
    if (!judgement.flagged) continue;
    for (const Near& near : neighbourhood.of(e)) {
      if (!near.found()) break;
      if (examples.rejected(near.index)) continue;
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
  const Examples examples = make_examples(rows, kSmallestLabel);
  if (examples.size() == 0) {
    result.map = draw_map(make_views(normal, examples, {}).plain, options.seed);
    return result;
  }
  const Outlyingness outlyingness(rows.features, examples, options.seed);
  const Screening first = screen(normal, examples, outlyingness, options.seed);
  const Pass pass(normal, examples, first.trust, options.seed);
  const TrainingSet training{examples, pass.views.whitened, pass.trust, pass.candidates};
  const Neighbourhood neighbourhood = neighbour_fit(training, &first.neighbourhood);
  std::vector<BaseScores> classifiers = {{centre_fit(training, pass.centres), kCentreWeight, kCentreLeeway},
                                         {neighbourhood.fit, kNeighbourWeight}};
  // Neither keeps two cores busy on a small table, so they run side by side.
  Matrix regression;
  parallel_for(2, [&](std::size_t job) {
    if (job == 1) result.map = draw_map(pass.views.whitened, options.seed);
    if (job == 0 && examples.label_count() > 1) regression = regression_fit(training, options.seed);
  });
  if (examples.label_count() > 1) {
    const TrainingSet plain{examples, pass.views.plain, pass.trust, pass.candidates};
    classifiers.push_back({std::move(regression), kRegressionWeight});
    classifiers.push_back({neighbour_fit(plain, &first.neighbourhood).fit, kNeighbourWeight});
  }
  if (!rows.groupings.empty()) {
    classifiers.push_back({.fit = group_fit(training, rows.groupings),
                           .usual_weight = kGroupWeight,
                           .most_weight = kMostGroupWeight,
                           .from_features = false});
  }
  const Assessment assessment(examples, pass.candidates, std::move(classifiers), &outlyingness);
  const std::vector<Batch> batches =
      find_batches({examples, training.points, pass.trust, assessment.candidates()}, pass.centres,
                   assessment.fit(0), neighbourhood, assessment.signals(), rows.groupings);

  assessment.deliver(batches, options, result);
  add_neighbours(examples, neighbourhood, result);
  add_clusters(examples, pass.views, result);
  return result;
}

}  // namespace
}  // namespace labels

Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options) {
  return options.method == "auto" ? labels::judge_automatically(rows, options)
                                  : judge_by_paper(rows, options);
}

}  // namespace oddnote::detect
