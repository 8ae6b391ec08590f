// The loops where dense algebra spends its time, on the widest vectors the processor has.
#pragma once

#include <cstddef>
#include <span>

namespace oddnote::linalg {

inline constexpr std::size_t kPanelWidth = 16;
inline constexpr std::size_t kStripHeight = 6;  // 6 x 16 sums fill 12 of the 16 AVX2 registers

/// out[r][c] = the sum over k below `depth` of rows[r][k] * panel[k * kPanelWidth + c].
void multiply_strip(std::span<const float* const, kStripHeight> rows, const float* panel, std::size_t depth,
                    std::span<float* const, kStripHeight> out);

/// Subtracts first, so it stays exact for near points, which a distance from dot products does not.
float squared_distance(std::span<const float> a, std::span<const float> b);

/// The first place of the least value if that is below `limit`, and otherwise the number of values.
std::size_t least_below(std::span<const float> values, float limit);

/// values[i] = exp(rate * values[i]), for products of at most 0.
void decay(std::span<float> values, float rate);

}  // namespace oddnote::linalg
