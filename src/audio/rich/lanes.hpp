// Small loops over arrays, written so that compilers vectorise them.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <span>

namespace oddnote::audio::rich {

inline constexpr std::size_t kLanes = 8;

/// The array of `change(value)` for each of `values`.
template <std::size_t N, class Change>
std::array<float, N> mapped(std::array<float, N> values, Change change) {
  for (float& value : values) value = change(value);
  return values;
}

/// Needs a positive multiple of `kLanes` values. The lanes are independent, so a compiler may turn them into
/// vectors without reordering arithmetic.
template <class Join>
float reduce_lanes(std::span<const float> values, Join join) {
  assert(!values.empty() && values.size() % kLanes == 0);
  std::array<float, kLanes> lanes;
  std::copy_n(values.begin(), kLanes, lanes.begin());
  for (std::size_t i = kLanes; i < values.size(); i += kLanes) {
#pragma GCC unroll 1  // unrolled first, a minimum or maximum stays scalar
    for (std::size_t k = 0; k < kLanes; ++k) lanes[k] = join(lanes[k], values[i + k]);
  }
  for (std::size_t half = kLanes / 2; half > 0; half /= 2) {
    for (std::size_t k = 0; k < half; ++k) lanes[k] = join(lanes[k], lanes[k + half]);
  }
  return lanes[0];
}

inline float sum_of(std::span<const float> values) {
  return reduce_lanes(values, [](float a, float b) { return a + b; });
}

inline float most_of(std::span<const float> values) {
  return reduce_lanes(values, [](float a, float b) { return a > b ? a : b; });
}

inline float least_of(std::span<const float> values) {
  return reduce_lanes(values, [](float a, float b) { return a < b ? a : b; });
}

}  // namespace oddnote::audio::rich
