#include "detect/groups/normaliser.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kPanel = 64;
constexpr std::size_t kPanelPerLabel = 3;  // more of one tune would say little about strangers at large
constexpr float kFarthestStranger = 3;     // deviations; one that is closer is probably no stranger
constexpr int kClippingPasses = 3;
constexpr float kCommonDeviation = 0.15F;  // the part that all items share, as a panel is a small sample
// Long sequences vary so little by chance that a small difference of style would pass for kinship.
constexpr float kLeastDeviation = 0.02F;  // nats per symbol
constexpr float kStyleDeviation = 0.2F;   // of the mean
constexpr std::size_t kUnlabelledPanel = 40;
constexpr std::size_t kLeastDecoys = 12;
constexpr double kRelativeDeviations = 6;      // above the decoys, and at least
constexpr double kRelativeMargin = 0.35;       // nats per symbol
constexpr std::size_t kItemsPerRound = 16384;  // bounds the memory for pairs

std::vector<std::size_t> real_panel(const Membership& membership, Random& random) {
  std::vector<std::size_t> order(membership.item_count());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<std::size_t> panel;
  for (std::size_t round = 0; round < kPanelPerLabel; ++round) {
    for (std::size_t k = 0; k < order.size() && panel.size() < kPanel; ++k) {
      const auto mates = std::ranges::count_if(
          panel, [&](std::size_t chosen) { return membership.together(order[k], chosen); });
      if (std::cmp_less_equal(mates, round) && std::ranges::find(panel, order[k]) == panel.end())
        panel.push_back(order[k]);
    }
  }
  return panel;
}

void drop_relatives(std::vector<double>& similarities, std::size_t decoys) {
  const auto made_up = std::span(similarities).last(decoys);
  const double limit =
      stats::mean(made_up) + std::max(kRelativeMargin, kRelativeDeviations * stats::deviation(made_up));
  std::erase_if(similarities, [&](double similarity) { return similarity > limit; });
}

}  // namespace

ScoreNormaliser::NullScores ScoreNormaliser::null_of(std::vector<double> similarities) {
  for (int pass = 0; pass < kClippingPasses; ++pass) {
    const double limit = stats::mean(similarities) + kFarthestStranger * stats::deviation(similarities);
    for (double& similarity : similarities) similarity = std::min(similarity, limit);
  }
  return {static_cast<float>(stats::mean(similarities)), static_cast<float>(stats::deviation(similarities))};
}

ScoreNormaliser::ScoreNormaliser(const Membership& membership, PairHmm& hmm, std::uint64_t seed)
    : nulls_(membership.item_count()) {
  std::vector<std::size_t> items(membership.item_count());
  std::iota(items.begin(), items.end(), 0);
  Random random(seed);
  std::vector<std::size_t> panel = real_panel(membership, random);
  decoy_share_ = 1 - static_cast<float>(panel.size()) / kPanel;
  while (panel.size() < kPanel)
    panel.push_back(hmm.add_decoy(membership.sequences[random.below(items.size())], random));
  meet(membership, hmm, items, panel, 0);
}

ScoreNormaliser::ScoreNormaliser(const Membership& membership, PairHmm& hmm, std::uint64_t seed,
                                 std::span<const ItemPair> pairs)
    : nulls_(membership.item_count()) {
  std::vector<bool> wanted(nulls_.size());
  for (const auto [a, b] : pairs) wanted[a] = wanted[b] = true;
  std::vector<std::size_t> items;
  for (std::size_t item = 0; item < wanted.size(); ++item) {
    if (wanted[item]) items.push_back(item);
  }
  Random random(seed);
  std::vector<std::size_t> panel = random.sample(wanted.size(), kUnlabelledPanel - kLeastDecoys);
  const std::size_t decoys = kUnlabelledPanel - panel.size();
  decoy_share_ = static_cast<float>(decoys) / kUnlabelledPanel;
  while (panel.size() < kUnlabelledPanel)
    panel.push_back(hmm.add_decoy(membership.sequences[random.below(wanted.size())], random));
  meet(membership, hmm, items, panel, decoys);
}

void ScoreNormaliser::meet(const Membership& membership, const PairHmm& hmm,
                           std::span<const std::size_t> items, std::span<const std::size_t> panel,
                           std::size_t telling_decoys) {
  for (std::size_t first = 0; first < items.size(); first += kItemsPerRound) {
    std::vector<ItemPair> pairs;
    std::vector<std::ptrdiff_t> starts = {0};
    for (const std::size_t item : items.subspan(first, std::min(kItemsPerRound, items.size() - first))) {
      for (const std::size_t chosen : panel) {
        if (chosen >= nulls_.size() || !membership.together(item, chosen)) pairs.emplace_back(item, chosen);
      }
      starts.push_back(std::ssize(pairs));
    }
    const std::vector<float> similarities =
        hmm.similarities("comparing with strangers", pairs, KeySearch::likeliest_key);
    parallel_for(starts.size() - 1, [&](std::size_t k) {
      std::vector<double> own(similarities.begin() + starts[k], similarities.begin() + starts[k + 1]);
      if (telling_decoys > 0) drop_relatives(own, telling_decoys);
      nulls_[items[first + k]] = null_of(std::move(own));
    });
  }
  double common = 0;
  for (const std::size_t item : items) common += nulls_[item].deviation / static_cast<double>(items.size());
  for (NullScores& null : nulls_) {
    null.deviation = std::max({kLeastDeviation, kStyleDeviation * null.mean,
                               std::lerp(null.deviation, static_cast<float>(common), kCommonDeviation)});
  }
}

std::vector<float> ScoreNormaliser::z_scores(std::span<const ItemPair> pairs,
                                             std::vector<float> similarities) const {
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto above = [&](const NullScores& null) { return (similarities[k] - null.mean) / null.deviation; };
    similarities[k] = (above(nulls_[pairs[k].a]) + above(nulls_[pairs[k].b])) / 2;
  }
  return similarities;
}

}  // namespace oddnote::detect
