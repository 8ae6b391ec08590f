#include "detect/labels/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/noise_model.hpp"
#include "detect/labels/whole_labels.hpp"
#include "linalg/layout.hpp"

namespace oddnote::detect::labels {
namespace {

std::vector<BaseScores> centres_and(const Pass& pass, std::span<const std::size_t> cohort,
                                    Matrix by_neighbours) {
  TrainingSet training = pass.training;
  training.cohort = cohort;
  return {{centre_fit(training, pass.centres), &LabelParameters::centre_weight},
          {std::move(by_neighbours), &LabelParameters::neighbour_weight}};
}

// The two quick classifiers, each leaving out the examples that share a number in `cohort`.
std::vector<BaseScores> leaving_out(const Pass& pass, std::span<const std::size_t> cohort,
                                    const Indices& asked = {}) {
  TrainingSet training = pass.training;
  training.cohort = cohort;
  return centres_and(pass, cohort, neighbour_fit(training, {}, asked));
}

// `without_groups` are the quick classifiers with each example's repeats and groups left out. The leaky ones
// leave out the test split, or else the item alone.
Accuracy measure_accuracy(const LabelledRows& rows, const Pass& pass,
                          std::span<const BaseScores> without_groups, std::uint64_t seed) {
  const Examples& examples = pass.training.examples;
  std::vector<bool> in_test(rows.features.rows);
  for (const std::size_t item : rows.test_items) in_test[item] = true;
  Indices standing = all_below(examples.size());
  std::erase_if(standing, [&](std::size_t e) { return examples.rejected(e); });
  Indices tested = standing;
  std::erase_if(tested, [&](std::size_t e) { return !in_test[examples.item[e]]; });
  Accuracy accuracy{.on_split = !tested.empty() && tested.size() < standing.size()};
  if (!accuracy.on_split) tested = standing;
  Indices fold = examples.item;
  for (std::size_t e = 0; e < fold.size() && accuracy.on_split; ++e) {
    if (in_test[fold[e]]) fold[e] = rows.test_items[0];
  }
  for (const Indices& alike : split_by(tested, examples.label))
    accuracy.chance = std::max(accuracy.chance, 1.0 * alike.size() / tested.size());

  tested = picked(tested, Random(seed).sample(tested.size(), 4 * kSample));
  Examples sample = examples;  // the calibration learns from these alone
  std::ranges::fill(sample.weight, 0);
  for (const std::size_t e : tested) sample.weight[e] = examples.weight[e];
  const auto share_right = [&](std::span<const BaseScores> classifiers) {
    const Matrix predicted = fit_noise_model(sample, pass.candidates, classifiers, rows.parameters).predicted;
    const auto right = [&](std::size_t e) { return pass.candidates.likeliest(predicted, e) == 0; };
    return 1.0 * std::ranges::count_if(tested, right) / tested.size();
  };
  accuracy.without_leaks = share_right(without_groups);
  const bool same = fold == examples.cohort && rows.groupings.empty();
  accuracy.with_leaks = same ? accuracy.without_leaks : share_right(leaving_out(pass, fold, tested));
  return accuracy;
}

}  // namespace

Pass::Pass(Matrix normal, const Examples& examples, std::vector<float> weights, std::uint64_t seed)
    : trust(weights.empty() ? std::vector<float>(examples.size(), 1) : std::move(weights)),
      view(whitened_view(std::move(normal), examples, trust)),
      centres(label_centres(view.points, examples, trust)),
      candidates(make_candidates(examples, view.points, centres, seed)),
      training{examples, view.points, trust, candidates} {}

void Pass::turn_plain(const Normaliser& normalise, const FeatureRows& features) {
  view.points = {};
  view.points = plain_view(normalise(features), view.relevance);
}

double Ranking::outlier_probability(const LabelledRows& rows, std::size_t example) const {
  if (distances.empty() || !informative[examples.label[example]]) return 0;
  return outlyingness.probability(rows.features, examples.item[example], examples.label[example],
                                  distances[example], examples.cohort[example], rows.parameters);
}

void Ranking::strike_uninformative() {
  for (std::size_t e = 0; e < examples.size(); ++e) {
    for (std::size_t slot = 1; slot < candidates.width; ++slot) {
      if (!informative[examples.label[e]] || !informative[candidates.label(e, slot)])
        candidates.multiplicity(e, slot) = 0;
    }
  }
}

std::vector<float> screen(const LabelledRows& rows, const Normaliser& normalise, std::uint64_t seed,
                          Ranking& ranking) {
  const Examples& examples = ranking.examples;
  const Pass pass(normalise(rows.features), examples, {}, seed);
  Neighbourhood neighbourhood = find_neighbours(pass.training);
  ranking.hub_scales = neighbourhood.hub_scales();
  neighbourhood.nearest = std::vector<Near>();
  const std::vector<BaseScores> quick = centres_and(pass, examples.cohort, std::move(neighbourhood.fit));
  const Indices group = with_groups(examples, rows.groupings);
  const std::vector<BaseScores> without_groups = rows.groupings.empty() ? quick : leaving_out(pass, group);
  ranking.informative = informative_labels(examples, pass.candidates, without_groups, group);
  if (examples.label_count() > 1) ranking.accuracy = measure_accuracy(rows, pass, without_groups, seed);
  ranking.outlyingness = Outlyingness(rows.features, examples, rows.parameters, seed, ranking.distances);

  ranking.candidates = pass.candidates;
  ranking.strike_uninformative();
  const Matrix posterior = fit_noise_model(examples, ranking.candidates, quick, rows.parameters).posterior;
  // Verdicts teach the noise model, and not the classifiers. Were those cleaned of just the errors that they
  // can see, they would grow too sure that none is left.
  std::vector<float> trust(examples.size(), kLeastTrust);
  parallel_for(trust.size(), [&](std::size_t e) {
    if (examples.status[e] != ClaimStatus::correction)
      trust[e] = std::max<float>(kLeastTrust, posterior(e, 0) * (1 - ranking.outlier_probability(rows, e)));
  });
  return trust;
}

void classify(const Pass& pass, std::uint64_t seed, Ranking& ranking) {
  const Examples& examples = ranking.examples;
  ranking.candidates = pass.candidates;
  ranking.neighbourhood = find_neighbours(pass.training, ranking.hub_scales);
  ranking.classifiers = centres_and(pass, examples.cohort, ranking.neighbourhood.fit);
  if (examples.label_count() == 1) return;
  ranking.classifiers.push_back({regression_fit(pass.training, seed), &LabelParameters::regression_weight});
}

void classify_plainly(const Pass& pass, Ranking& ranking) {
  if (ranking.examples.label_count() == 1) return;
  ranking.classifiers.push_back(
      {neighbour_fit(pass.training, ranking.hub_scales), &LabelParameters::neighbour_weight});
}

Ranking rank_claims(const LabelledRows& rows, const Normaliser& normalise, Examples examples,
                    std::uint64_t seed) {
  Ranking ranking{std::move(examples)};
  std::vector<float> trust = screen(rows, normalise, seed, ranking);
  Pass pass(normalise(rows.features), ranking.examples, std::move(trust), seed);
  // Neither keeps two cores busy on a small table, so they run side by side.
  parallel_for(2, [&](std::size_t job) {
    if (job == 0) classify(pass, seed, ranking);
    if (job == 1) ranking.map = lay_out_in_plane(pass.view.points, seed);
  });
  ranking.strike_uninformative();
  ranking.batches =
      measure_batches({ranking.examples, pass.view.points, pass.trust, ranking.candidates}, pass.centres,
                      ranking.classifiers[0].fit, ranking.hub_scales, rows.groupings);
  add_clusters_in(pass.view.points, ranking.examples, ranking.clusters);

  pass.turn_plain(normalise, rows.features);
  classify_plainly(pass, ranking);
  add_clusters_in(pass.view.points, ranking.examples, ranking.clusters);
  if (!rows.groupings.empty())
    ranking.classifiers.push_back({group_fit(pass.training, rows.groupings), &LabelParameters::group_weight});
  return ranking;
}

Judgements unjudged(const LabelledRows& rows, const std::string& reason) {
  Judgements result{.claims = std::vector(rows.claims.size(), Judgement{.unjudged = reason})};
  result.rejected.resize(rows.rejected.size());
  result.confusion.resize(rows.label_count);
  return result;
}

std::string why_unjudged(const FeatureRows& features, const Normaliser& normalise) {
  if (normalise.width() == 0 && features.rows >= kSmallestLabel) return "all items have the same features";
  return fmt::format("its label has fewer than {} items", kSmallestLabel);
}

}  // namespace oddnote::detect::labels
