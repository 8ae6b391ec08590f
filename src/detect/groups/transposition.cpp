#include "detect/groups/transposition.hpp"

#include <algorithm>
#include <cmath>

namespace oddnote::detect {

std::vector<Progression> progressions_of(const Strand& strand) {
  std::array<std::array<float, 12>, KeyMatcher::kKinds> counts{};
  const auto count = [&](int from, int to) {
    ++counts[(from / 12 * 2 + to / 12) * 12 + (to - from + 24) % 12][from % 12];
  };
  for (std::size_t i = 0; i < strand.codes.size(); ++i) {
    count(strand.codes[i][kPitch], strand.codes[i][kPitch]);
    if (i > 0) count(strand.codes[i - 1][kPitch], strand.codes[i][kPitch]);
  }
  std::vector<Progression> progressions;
  for (std::uint8_t kind = 0; kind < KeyMatcher::kKinds; ++kind) {
    for (std::uint8_t root = 0; root < 12; ++root) {
      if (counts[kind][root] > 0) progressions.push_back({kind, root, std::sqrt(counts[kind][root])});
    }
  }
  return progressions;
}

KeyMatcher::KeyMatcher(std::span<const Progression> own) {
  for (const auto [kind, root, weight] : own) weights_[kind][root] = weights_[kind][root + 12] = weight;
}

int KeyMatcher::shift_of(std::span<const Progression> other) const {
  std::array<float, 12> agreement{};
  for (const auto [kind, root, weight] : other) {
    const float* own = &weights_[kind][root];
#pragma GCC unroll 1  // unrolled, it is not vectorised
    for (std::size_t shift = 0; shift < agreement.size(); ++shift) agreement[shift] += weight * own[shift];
  }
  return static_cast<int>(std::ranges::max_element(agreement) - agreement.begin());
}

}  // namespace oddnote::detect
