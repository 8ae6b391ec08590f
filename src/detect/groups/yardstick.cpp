#include "detect/groups/yardstick.hpp"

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
constexpr float kLeastDeviation = 0.02F;       // nats per symbol
constexpr float kStyleDeviation = 0.2F;        // of the mean
constexpr std::size_t kItemsPerRound = 16384;  // bounds the memory for pairs

std::vector<std::size_t> real_panel(const Filing& filing, Random& random) {
  std::vector<std::size_t> order(filing.item_count());
  std::iota(order.begin(), order.end(), 0);
  random.shuffle(order);
  std::vector<std::size_t> panel;
  for (std::size_t round = 0; round < kPanelPerLabel; ++round) {
    for (std::size_t k = 0; k < order.size() && panel.size() < kPanel; ++k) {
      const auto mates =
          std::ranges::count_if(panel, [&](std::size_t seated) { return filing.together(order[k], seated); });
      if (std::cmp_less_equal(mates, round) && std::ranges::find(panel, order[k]) == panel.end())
        panel.push_back(order[k]);
    }
  }
  return panel;
}

}  // namespace

Yardstick::Chance Yardstick::chance_of(std::vector<double> similarities) {
  for (int pass = 0; pass < kClippingPasses; ++pass) {
    const double limit = stats::mean(similarities) + kFarthestStranger * stats::deviation(similarities);
    for (double& similarity : similarities) similarity = std::min(similarity, limit);
  }
  return {static_cast<float>(stats::mean(similarities)), static_cast<float>(stats::deviation(similarities))};
}

Yardstick::Yardstick(const Filing& filing, Comparer& comparer, std::uint64_t seed)
    : comparer_(comparer), chance_(filing.item_count()) {
  const std::size_t items = filing.item_count();
  Random random(seed);
  std::vector<std::size_t> panel = real_panel(filing, random);
  decoy_share_ = 1 - static_cast<float>(panel.size()) / kPanel;
  while (panel.size() < kPanel)
    panel.push_back(comparer.add_decoy(filing.sequences[random.below(items)], random));

  for (std::size_t first = 0; first < items; first += kItemsPerRound) {
    std::vector<ItemPair> pairs;
    std::vector<std::ptrdiff_t> starts = {0};
    for (std::size_t item = first; item < std::min(items, first + kItemsPerRound); ++item) {
      for (const std::size_t seated : panel) {
        if (seated >= items || !filing.together(item, seated)) pairs.emplace_back(item, seated);
      }
      starts.push_back(std::ssize(pairs));
    }
    const std::vector<float> similarities =
        comparer.similarities("comparing with strangers", pairs, Care::likeliest_key);
    parallel_for(starts.size() - 1, [&](std::size_t k) {
      chance_[first + k] =
          chance_of({similarities.begin() + starts[k], similarities.begin() + starts[k + 1]});
    });
  }
  double common = 0;
  for (const Chance& chance : chance_) common += chance.deviation / static_cast<double>(items);
  for (Chance& chance : chance_) {
    chance.deviation = std::max({kLeastDeviation, kStyleDeviation * chance.mean,
                                 std::lerp(chance.deviation, static_cast<float>(common), kCommonDeviation)});
  }
}

std::vector<float> Yardstick::closeness(std::string_view stage, std::span<const ItemPair> pairs,
                                        Care care) const {
  std::vector<float> values = comparer_.similarities(stage, pairs, care);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto above = [&](const Chance& chance) { return (values[k] - chance.mean) / chance.deviation; };
    values[k] = (above(chance_[pairs[k].a]) + above(chance_[pairs[k].b])) / 2;
  }
  return values;
}

}  // namespace oddnote::detect
