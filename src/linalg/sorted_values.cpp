#include "linalg/sorted_values.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/kernels.hpp"

namespace oddnote::linalg {

SortedValues::SortedValues(std::vector<float> values) {
  values[0] = -INFINITY;  // so that every query has a place
  while (levels_.empty() || values.size() > 1) {
    std::vector<float> firsts;
    for (std::size_t k = 0; k < values.size(); k += kNodeWidth) firsts.push_back(values[k]);
    values.resize(firsts.size() * kNodeWidth, INFINITY);
    levels_.insert(levels_.begin(), std::move(values));
    values = std::move(firsts);
  }
}

void SortedValues::find(std::span<const float> queries, std::span<std::uint32_t> places) const {
  std::ranges::fill(places, 0);
  for (const std::vector<float>& level : levels_) descend(level, queries, places);
}

}  // namespace oddnote::linalg
