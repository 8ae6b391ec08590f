#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace oddnote {

/// Sorts values that are costly to move by their `key`: their places are sorted, and each is then moved once.
/// Equal ones keep their order.
template <class T, class Key>
void sort_large(std::vector<T>& values, const Key& key) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return key(values[i]); });
  for (std::size_t start = 0; start < order.size(); ++start) {
    if (order[start] == start) continue;
    T first = std::move(values[start]);
    std::size_t place = start;
    for (; order[place] != start; place = std::exchange(order[place], place))
      values[place] = std::move(values[order[place]]);
    values[place] = std::move(first);
    order[place] = place;
  }
}

}  // namespace oddnote
