#include "detect/labels/candidates.hpp"

#include <algorithm>

#include "core/random.hpp"

namespace oddnote::detect::labels {
namespace {

// A missed rival matters most to an example far from its own centre, so those get the longer search.
constexpr std::size_t kDoubtfulOneIn = 8;
constexpr std::size_t kDoubtfulBudget = 8192;
constexpr std::size_t kUsualBudget = 512;

// An item's other labels do not compete, except with a claim that one of them replaced. Nothing competes with
// a correction: it was not filed, and so says nothing of how labels go wrong.
bool competes(const Examples& examples, std::size_t e, std::size_t label) {
  if (examples.verdict[e] == Verdict::correction) return false;
  return examples.rejected(e) || std::ranges::count(examples.labels_of_item[examples.item[e]], label) == 0;
}

Indices farthest_first(const Examples& examples, const Matrix& points, const Centres& centres) {
  std::vector<float> distances(examples.size());
  for (std::size_t e = 0; e < examples.size(); ++e) {
    distances[e] = squared_distance(points.row(examples.item[e]), centres.means.row(examples.label[e]));
  }
  Indices order = all_below(examples.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t e) { return distances[e]; });
  return order;
}

}  // namespace

Candidates make_candidates(const Examples& examples, std::span<const Near> rivals, std::uint64_t seed) {
  const std::size_t count = examples.label_count();
  const std::size_t width = std::min(count, Candidates::kMostSlots);
  Candidates candidates{width, std::vector<std::uint32_t>(examples.size() * width),
                        Matrix(examples.size(), width)};
  Random random(seed);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    const auto labels = std::span(candidates.labels).subspan(e * width, width);
    for (std::size_t slot = 0; slot < width; ++slot) {
      float& multiplicity = candidates.multiplicity(e, slot) = 1;
      if (slot == 0 || count == width) {
        labels[slot] = (examples.label[e] + slot) % count;
      } else if (slot <= Candidates::kRivals) {
        labels[slot] = rivals[e * Candidates::kRivals + slot - 1].index;
      } else {
        labels[slot] = random.below(count);
        const bool named = std::ranges::count(labels.first(1 + Candidates::kRivals), labels[slot]) > 0;
        multiplicity = named ? 0 : static_cast<float>(count) / (width - 1 - Candidates::kRivals);
      }
      if (slot > 0 && !competes(examples, e, labels[slot])) multiplicity = 0;
    }
  }
  return candidates;
}

Candidates make_candidates(const Examples& examples, const Matrix& points, const Centres& centres,
                           std::uint64_t seed) {
  if (examples.label_count() <= Candidates::kMostSlots) return make_candidates(examples, {}, seed);
  const NearestIndex index(centres.means);
  const Indices labels = all_below(examples.label_count());
  std::vector<Near> rivals(examples.size() * Candidates::kRivals);
  const auto search = [&](std::span<const std::size_t> some, std::size_t budget) {
    const std::vector<Near> found = index.find(
        points, examples.items_of(some), {Candidates::kRivals, budget, picked(examples.label, some), labels});
    for (std::size_t q = 0; q < some.size(); ++q) {
      std::copy_n(&found[q * Candidates::kRivals], Candidates::kRivals,
                  &rivals[some[q] * Candidates::kRivals]);
    }
  };
  const Indices order = farthest_first(examples, points, centres);
  search(std::span(order).first(order.size() / kDoubtfulOneIn), kDoubtfulBudget);
  search(std::span(order).subspan(order.size() / kDoubtfulOneIn), kUsualBudget);
  return make_candidates(examples, rivals, seed);
}

}  // namespace oddnote::detect::labels
