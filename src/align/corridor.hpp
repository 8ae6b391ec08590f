#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::align {

/// A cell of a dynamic-programming table: `row` items of one side are aligned with `column` of the other.
struct Cell {
  std::size_t row = 0;
  std::size_t column = 0;
};

/// The columns of one row that are worth computing, both ends included.
struct Reach {
  std::size_t first = 0;
  std::size_t last = 0;
};

/// A table of up to this many cells (about 2,900 by 2,900) is computed in full.
inline constexpr std::size_t kFullTableCells = std::size_t{1} << 23;

/// The reach of each row, from 0 to `end.row`, for a path from (0, 0) through `anchors` (ascending) to `end`.
/// Both ends of the reach only move right. In a larger table than `kFullTableCells` the path is also kept
/// near the straight lines between those points, which leaves about twice that many cells.
std::vector<Reach> corridor(Cell end, std::span<const Cell> anchors = {});

}  // namespace oddnote::align
