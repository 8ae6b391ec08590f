#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "oddnote/matrix.hpp"

namespace oddnote::detect {

/// What lies around a row, in Euclidean distance.
struct RowSurroundings {
  static constexpr std::size_t kNearest = 8;

  using Near = std::pair<float, std::size_t>;  ///< a distance and a row
  std::vector<Near> nearest;                   ///< up to `kNearest`, the closest first
};

/// Searches a few random-projection trees, in time n log n. A row far closer than the rest is almost surely
/// found; the others are merely near, unless the table is small.
std::vector<RowSurroundings> survey_rows(const Matrix& points);

/// The number of dimensions in which the rows spread around each other: the power of the radius by which
/// the count of neighbours grows. It needs at least three rows, all different.
double intrinsic_dimension(const Matrix& points);

}  // namespace oddnote::detect
