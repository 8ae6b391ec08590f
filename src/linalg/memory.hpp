// Hints for matrices that outgrow the caches. They change no result.
#pragma once

#include <cstddef>
#include <span>

#include "oddnote/matrix.hpp"

namespace oddnote::linalg {

/// How many rows ahead of its use a row in a random order should be fetched.
inline constexpr std::size_t kPrefetchRows = 4;

inline void prefetch(std::span<const float> row) {
  constexpr std::size_t kCacheLine = 64 / sizeof(float);
  for (std::size_t i = 0; i < row.size(); i += kCacheLine) __builtin_prefetch(&row[i]);
}

/// A matrix with no values yet but room for all, in huge pages where the system offers them.
Matrix reserved_matrix(std::size_t rows, std::size_t columns);
/// The same, filled with zeros.
Matrix zero_matrix(std::size_t rows, std::size_t columns);

}  // namespace oddnote::linalg
