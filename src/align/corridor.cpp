#include "align/corridor.hpp"

#include <algorithm>

namespace oddnote::align {

std::vector<Reach> corridor(Cell end, std::span<const Cell> anchors) {
  const std::size_t margin = std::max<std::size_t>(kFullTableCells / (end.row + 1), 1);
  std::vector<Reach> reaches(end.row + 1, Reach{end.column, 0});
  Cell from;
  for (std::size_t stretch = 0; stretch <= anchors.size(); ++stretch) {
    const Cell to = stretch < anchors.size() ? anchors[stretch] : end;
    const std::size_t height = to.row - from.row + 1;
    const std::size_t width = to.column - from.column;
    for (std::size_t k = 0; k < height; ++k) {
      const std::size_t left = width <= margin ? 0 : width * k / height;
      const std::size_t right = width <= margin ? width : width * (k + 1) / height;
      Reach& reach = reaches[from.row + k];
      reach.first = std::min(reach.first, from.column + left - std::min(left, margin));
      reach.last = std::max(reach.last, from.column + std::min(right + margin, width));
    }
    from = to;
  }
  return reaches;
}

}  // namespace oddnote::align
