// What the group detector needs to know of a way to compare items.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace oddnote::detect {

struct ItemPair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;

  ItemPair(std::size_t first, std::size_t second)
      : a(static_cast<std::uint32_t>(first)), b(static_cast<std::uint32_t>(second)) {}
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied `< 0` for a pointer
  auto operator<=>(const ItemPair&) const = default;
};

/// Each pair once, the lower item first, in order.
inline std::vector<ItemPair> distinct_pairs(std::vector<ItemPair> pairs) {
  for (ItemPair& pair : pairs) pair = {std::min(pair.a, pair.b), std::max(pair.a, pair.b)};
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  return pairs;
}

/// How many transpositions of a pair are aligned. The second matters only to distant relatives and fragments.
enum class KeySearch : std::uint8_t { likeliest_key, two_keys };

/// A measure of how alike two items are, as a z-score: about 0, give or take 1, for strangers.
class Closeness {
 public:
  virtual ~Closeness() = default;

  virtual std::vector<float> of(std::string_view stage, std::span<const ItemPair> pairs,
                                KeySearch keys) const = 0;

  /// Each item (`a`, ascending) with some items of other labels that may be close to it; more if it is
  /// `doubted`.
  virtual std::vector<ItemPair> rival_candidates(const std::vector<bool>& doubted) const = 0;

  /// The share of the strangers that set the scale which are made up.
  virtual float decoy_share() const { return 0; }
};

}  // namespace oddnote::detect
