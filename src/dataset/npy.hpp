#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "oddnote/matrix.hpp"

namespace oddnote::dataset {

inline constexpr std::string_view kNpyMagic = "\x93NUMPY";
inline constexpr std::uint64_t kMaxNpyBytes = std::uint64_t{16} << 30;

/// NaN for a value that no float holds.
inline float as_feature(double value) { return std::abs(value) <= FLT_MAX ? static_cast<float>(value) : NAN; }

/// A two-dimensional NumPy array of floats, integers or booleans, in either order of bytes and of axes.
/// Throws `Error`.
Matrix parse_npy(std::string_view bytes);

}  // namespace oddnote::dataset
