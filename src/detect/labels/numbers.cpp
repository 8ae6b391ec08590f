// Labels that are numbers, by the same noise model: a right one lies near what a regression predicts, with
// Student's t errors, and a wrong one is drawn at random from the labels' own spread, with Cauchy's tails.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "detect/labels/flagging.hpp"
#include "linalg/layout.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

constexpr std::size_t kBins = 8;      // quantiles, which stand in for classes where the features are whitened
constexpr double kFreedom = 4;        // of the errors' t distribution
constexpr double kLeastError = 0.15;  // of the labels' spread: a regression is never exact at their ends

// Turns labels into values with a median of 0 and a spread of 1, through their logarithms if that evens them.
struct NumberScale {
  explicit NumberScale(std::vector<double> values) {
    const auto ends = [&] {
      const double tail = 1.0 / (2 * kBins);
      return std::array{stats::quantile(values, tail), stats::median(values),
                        stats::quantile(values, 1 - tail)};
    };
    const auto [low, middle, high] = ends();
    // The median lies nearer to the geometric mean of the ends than to their mean, by a telling distance.
    logarithmic = std::ranges::min(values) > 0 && high > 2 * low &&
                  middle < (std::sqrt(low * high) + (low + high) / 2) / 2;
    for (double& value : values) value = logarithmic ? std::log(value) : value;
    const auto scaled = ends();
    median = scaled[1];
    spread = (scaled[2] - scaled[0]) / (2 * stats::normal_quantile(1 - 1.0 / (2 * kBins)));
  }

  double operator()(double value) const {
    return ((logarithmic ? std::log(value) : value) - median) / spread;
  }
  double inverse(double value) const {
    return logarithmic ? std::exp(value * spread + median) : value * spread + median;
  }

  bool logarithmic = false;
  double median = 0;
  double spread = 0;
};

double student_density(double x, double freedom) {
  return std::tgamma((freedom + 1) / 2) / (std::tgamma(freedom / 2) * std::sqrt(freedom * std::numbers::pi)) *
         std::pow(1 + x * x / freedom, -(freedom + 1) / 2);
}

// The probability that each value is wrong, leaving aside its own verdict.
std::vector<double> misfit_chances(const Examples& examples, std::span<const double> values,
                                   std::span<const double> predicted, const LabelParameters& parameters) {
  std::vector<double> errors(values.size());
  for (std::size_t e = 0; e < errors.size(); ++e) errors[e] = std::abs(values[e] - predicted[e]);
  const double scale =
      std::max(stats::median(errors) / stats::student_quantile(3.0 / 4, kFreedom), kLeastError);
  std::vector<double> ratios(errors.size());  // of the likelihoods, right against wrong
  for (std::size_t e = 0; e < errors.size(); ++e)
    ratios[e] = student_density(errors[e] / scale, kFreedom) / scale / student_density(values[e], 1);
  std::vector<double> chances(errors.size());
  double rate = parameters.usual_error_rate;
  for (int round = 0; round < kRounds; ++round) {
    double wrong = 0;
    for (std::size_t e = 0; e < chances.size(); ++e) {
      chances[e] = rate / (rate + (1 - rate) * ratios[e]);
      wrong += examples.rejected(e) ? 1 : examples.confirmed(e) ? 0 : chances[e];
    }
    rate = error_rate(wrong, chances.size(), parameters);
  }
  return chances;
}

// Whitened so that the directions in which the number changes stand out.
Matrix points_for(const FeatureRows& features, const Normaliser& normalise, const Examples& examples,
                  std::span<const double> values) {
  std::vector<Claim> claims;
  const std::vector<double> ranks = stats::ranks(values);
  for (std::size_t e = 0; e < ranks.size(); ++e)
    claims.push_back({examples.item[e], static_cast<std::size_t>((ranks[e] - 1) * kBins / ranks.size())});
  const Examples bins = make_examples({features, claims, kBins}, 1);
  return whitened_view(normalise(features), bins, std::vector<float>(bins.size(), 1)).points;
}

// The regression learns first from values clipped at two spreads, and then from each as far as it is trusted.
std::vector<double> robust_predictions(const LabelledRows& rows, const Examples& examples,
                                       const Matrix& points, std::span<const double> values,
                                       std::uint64_t seed) {
  const Candidates candidates = make_candidates(examples, {}, seed);
  const std::vector<float> trust(examples.size(), 1);
  const Indices group = with_groups(examples, rows.groupings);
  std::vector<float> targets(values.size());
  for (std::size_t e = 0; e < values.size(); ++e) targets[e] = std::clamp(values[e], -2.0, 2.0);
  const auto predict = [&] {
    const std::vector<float> found =
        predict_numbers({examples, points, trust, candidates, group}, targets, seed);
    return std::vector<double>(found.begin(), found.end());
  };
  const std::vector<double> first = predict();
  const std::vector<double> wrong = misfit_chances(examples, values, first, rows.parameters);
  for (std::size_t e = 0; e < values.size(); ++e)
    targets[e] = std::lerp(values[e], first[e],
                           examples.confirmed(e)  ? 0
                           : examples.rejected(e) ? 1
                                                  : wrong[e]);
  return predict();
}

}  // namespace
}  // namespace labels

Judgements judge_numbers(const LabelledRows& rows, std::span<const double> values,
                         const JudgeOptions& options) {
  using namespace labels;
  // All numbers go under label 0. Each other claim has a label to itself, which is too small to be judged.
  std::array<std::vector<Claim>, 2> claims = {
      {{rows.claims.begin(), rows.claims.end()}, {rows.rejected.begin(), rows.rejected.end()}}};
  std::vector<double> given;
  for (std::vector<Claim>& some : claims) {
    for (Claim& claim : some)
      claim.label = std::isnan(given.emplace_back(values[claim.label])) ? given.size() : 0;
  }
  const std::size_t fewest = kSmallestLabel * kBins;
  const Examples examples = make_examples({rows.features, claims[0], 1, rows.cohorts, {}, claims[1]}, fewest);
  Judgements result =
      unjudged(rows, examples.size() > 0 ? "its label is no number"
                                         : fmt::format("fewer than {} labels are numbers", fewest));
  if (examples.size() == 0) return result;
  std::vector<double> scaled;
  for (const std::size_t c : examples.claim) scaled.push_back(given[c]);
  const NumberScale scale(scaled);
  const Normaliser normalise(rows.features, options.seed);
  if (normalise.width() == 0) return unjudged(rows, why_unjudged(rows.features, normalise));
  if (!(scale.spread > 0)) return unjudged(rows, "nearly all labels are the same number");
  for (double& value : scaled) value = std::clamp(scale(value), -1 / kLeastChance, 1 / kLeastChance);

  const Matrix points = points_for(rows.features, normalise, examples, scaled);
  const std::vector<double> predicted = robust_predictions(rows, examples, points, scaled, options.seed);
  const std::vector<double> wrong = misfit_chances(examples, scaled, predicted, rows.parameters);
  // The regression must beat the median, by two standard errors.
  std::vector<double> gains(scaled.size());
  for (std::size_t e = 0; e < gains.size(); ++e)
    gains[e] = std::abs(scaled[e]) - std::abs(scaled[e] - predicted[e]);
  const bool informative = stats::mean(gains) > 2 * stats::deviation(gains) / std::sqrt(gains.size());
  if (!informative) result.uninformative = all_below(rows.label_count);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    Judgement judgement{.score = informative ? wrong[e] : rows.parameters.usual_error_rate,
                        .typicality = -std::abs(scaled[e] - predicted[e]),
                        .suggested_value = scale.inverse(predicted[e])};
    flag(judgement, examples.confirmed(e), options.threshold);
    const std::size_t c = examples.claim[e];
    (examples.rejected(e) ? result.rejected[c - rows.claims.size()] : result.claims[c]) =
        std::move(judgement);
  }
  result.map = lay_out_in_plane(points, options.seed);
  return result;
}

}  // namespace oddnote::detect
