#include "detect/covers/background.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "detect/covers/features.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

// `scripts/fit/covers.py` fits these seven.
constexpr double kUsualLevel = 3.36;  // for two recordings of `kUsualFrames`
constexpr double kLengthSlope = 0.2;
constexpr double kUsualDeviation = 0.219;
constexpr double kTermPriorPairs = 5.4;  // a pair's variance over a term's
constexpr double kStrangerScale = 1.13;  // of the closer side, under Student's t with `kStrangerFreedom`
constexpr double kStockTailShare = 1.5e-4;
constexpr double kStockTailRate = 0.9;

constexpr double kStrangerFreedom = 30;
constexpr double kUsualFrames = 480;
constexpr double kScoreOffset = 5;
constexpr double kLeastExpectedScore = 2;  // two recordings that match nothing are not alike for that
constexpr double kLevelPriorPairs = 3;
constexpr double kDeviationPriorPairs = 30;
constexpr double kLeastDeviation = 0.8 * kUsualDeviation;
constexpr int kBackgroundRounds = 20;
constexpr double kTrimmedFrom = 3;  // deviations

constexpr std::size_t kFewestForPanel = 8;  // recordings
constexpr std::size_t kDecoysForLevel = 64;
constexpr double kMostAboveDecoys = 2.5;  // deviations that a common style can explain

constexpr std::size_t kRunnersUp = 3;
constexpr double kPlainCover = 6;  // closeness from which a pair is no runner-up
constexpr double kHubDiscount = 0.5;

double log_score(double score) { return std::log(score + kScoreOffset); }

std::vector<CoverPair> decoy_pairs(std::span<const Matrix> features, std::vector<CoverPair> pairs) {
  parallel_for(pairs.size(), [&](std::size_t p) {
    pairs[p].alignment = align_covers(features[pairs[p].a], played_backwards(features[pairs[p].b]));
  });
  return pairs;
}

}  // namespace

CoverBackground::CoverBackground(std::span<const Matrix> features, std::span<const std::size_t> order,
                                 std::span<const CoverPair> panel)
    : level_(kUsualLevel), deviation_(kUsualDeviation), terms_(features.size()), discounts_(features.size()) {
  for (const std::size_t i : order)
    terms_[i] = kLengthSlope * std::log(static_cast<double>(features[i].rows) / kUsualFrames);
  // Covers raise the upper quartiles, so the level is read from the lowest.
  const auto rise = [&](std::span<const CoverPair> pairs) {
    std::vector<double> excesses;
    for (const CoverPair& pair : pairs) excesses.push_back(excess(pair));
    return stats::quantile(excesses, 0.25) - stats::normal_quantile(0.25) * kUsualDeviation;
  };
  if (order.size() >= kFewestForPanel && !panel.empty()) {
    const auto few = order.first(std::min(order.size(), kDecoysForLevel / 2));
    if (rise(panel) < rise(decoy_pairs(features, ring_pairs(few, 2))) + kMostAboveDecoys * kUsualDeviation) {
      level_ += rise(panel);
      fit(panel);
      return;
    }
  }
  const std::vector<CoverPair> decoys = decoy_pairs(features, ring_pairs(order, kCoverPanelReach));
  if (decoys.empty()) return;
  level_ += std::max(0.0, rise(decoys));
  fit(decoys);
}

void CoverBackground::fit(std::span<const CoverPair> strangers) {
  const double first_level = level_;
  const std::vector<double> first_terms = terms_;
  for (int round = 0; round < kBackgroundRounds; ++round) {
    std::vector<double> sums(terms_.size());
    std::vector<double> counts(terms_.size());
    double sum = 0;
    double squares = 0;
    double count = 0;
    for (const CoverPair& pair : strangers) {
      const double residual = excess(pair);
      if (residual > kTrimmedFrom * deviation_) continue;
      for (const std::size_t i : {pair.a, pair.b}) {
        sums[i] += residual;
        ++counts[i];
      }
      sum += residual;
      squares += residual * residual;
      ++count;
    }
    // The level and both terms of a pair move at once, so each goes a third of its way.
    level_ += (sum + kLevelPriorPairs * (first_level - level_)) / (count + kLevelPriorPairs) / 3;
    for (std::size_t i = 0; i < terms_.size(); ++i)
      terms_[i] +=
          (sums[i] + kTermPriorPairs * (first_terms[i] - terms_[i])) / (counts[i] + kTermPriorPairs) / 3;
    const double variance =
        (squares + kDeviationPriorPairs * kUsualDeviation * kUsualDeviation) / (count + kDeviationPriorPairs);
    deviation_ = std::max(kLeastDeviation, std::sqrt(variance));
  }
}

void CoverBackground::discount_hubs(std::span<const CoverPair> pairs) {
  std::vector<std::vector<double>> found(terms_.size());
  for (const CoverPair& pair : pairs) {
    for (const std::size_t i : {pair.a, pair.b}) found[i].push_back(closeness(pair));
  }
  std::vector<std::size_t> measured;
  std::vector<double> heights;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i].empty()) continue;
    std::ranges::sort(found[i], std::greater());
    const auto first =
        std::find_if(found[i].begin() + 1, found[i].end(), [](double z) { return z < kPlainCover; });
    if (found[i].end() - first < static_cast<std::ptrdiff_t>(kRunnersUp)) continue;
    measured.push_back(i);
    heights.push_back(stats::mean({first, kRunnersUp}));
  }
  if (measured.size() < kFewestForPanel) return;
  // If runners-up are closer than chance allows all round, the whole collection is discounted.
  const double by_chance =
      kStrangerScale *
      stats::student_quantile(1 - 2 / static_cast<double>(measured.size()), kStrangerFreedom);
  const double usual = std::min(stats::median(heights), by_chance);
  for (std::size_t k = 0; k < measured.size(); ++k)
    discounts_[measured[k]] = kHubDiscount * (heights[k] - usual);
}

double CoverBackground::expected(std::size_t a, std::size_t b) const {
  return std::max(level_ + terms_[a] + terms_[b], log_score(kLeastExpectedScore));
}

double CoverBackground::excess(const CoverPair& pair) const {
  return log_score(pair.alignment.score) - expected(pair.a, pair.b);
}

double CoverBackground::closeness(const CoverPair& pair) const {
  return excess(pair) / deviation_ - discounts_[pair.a] - discounts_[pair.b];
}

std::vector<CoverPair> ring_pairs(std::span<const std::size_t> order, std::size_t reach) {
  std::vector<CoverPair> pairs;
  for (std::size_t gap = 1; gap <= std::min(reach, order.size() / 2); ++gap) {
    for (std::size_t k = 0; k < (2 * gap == order.size() ? gap : order.size()); ++k) {
      const auto [a, b] = std::minmax(order[k], order[(k + gap) % order.size()]);
      pairs.push_back({a, b});
    }
  }
  return pairs;
}

double stranger_density(double closeness) {
  static const double kPeak = std::tgamma((kStrangerFreedom + 1) / 2) / std::tgamma(kStrangerFreedom / 2) /
                              std::sqrt(kStrangerFreedom * std::numbers::pi) / kStrangerScale;
  const double squares = std::pow(closeness / kStrangerScale, 2) / kStrangerFreedom;
  return std::max(kPeak * std::pow(1 + squares, -(kStrangerFreedom + 1) / 2),
                  kStockTailRate * stock_tail_chance(closeness));
}

double stock_tail_chance(double closeness) {
  return kStockTailShare * std::exp(-kStockTailRate * (closeness - kStockTailStart));
}

}  // namespace oddnote::detect
