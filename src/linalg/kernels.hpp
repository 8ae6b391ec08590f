// The loops where dense algebra spends its time, on the widest vectors the processor has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace oddnote::linalg {

inline constexpr std::size_t kPanelWidth = 16;
inline constexpr std::size_t kStripHeight = 12;  // a register of AVX-512 for each row
inline constexpr std::size_t kNodeWidth = 16;

/// out[r][c] = the sum over k below `depth` of rows[r][k] * panel[k * kPanelWidth + c]. Only the first
/// `height` rows are wanted, but all may be read and written.
void multiply_strip(std::span<const float* const, kStripHeight> rows, std::size_t height, const float* panel,
                    std::size_t depth, std::span<float* const, kStripHeight> out);

/// One step down a B-tree. places[i] comes as the number of a node of `level`, whose first value is no
/// greater than queries[i], and becomes the place in `level` of the node's last such value.
void descend(std::span<const float> level, std::span<const float> queries, std::span<std::uint32_t> places);

/// Subtracts first, so it stays exact for near points, which a distance from dot products does not.
float squared_distance(std::span<const float> a, std::span<const float> b);

/// The first place of the least value if that is below `limit`, and otherwise the number of values.
std::size_t least_below(std::span<const float> values, float limit);

/// values[i] = exp(rate * values[i]), for products of at most 0.
void decay(std::span<float> values, float rate);

}  // namespace oddnote::linalg
