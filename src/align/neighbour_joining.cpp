#include "align/neighbour_joining.hpp"

#include <algorithm>
#include <cassert>
#include <limits>
#include <numeric>
#include <utility>

namespace oddnote::align {
namespace {

// The two open subtrees whose joining shortens the tree most. `sums` holds each one's distances to the
// others.
std::pair<std::size_t, std::size_t> nearest_neighbours(const std::vector<std::vector<double>>& distance,
                                                       const std::vector<std::size_t>& open,
                                                       const std::vector<double>& sums) {
  std::pair<std::size_t, std::size_t> best;
  double least = std::numeric_limits<double>::infinity();
  for (auto a = open.begin(); a != open.end(); ++a) {
    for (auto b = a + 1; b != open.end(); ++b) {
      const double criterion = double(open.size() - 2) * distance[*a][*b] - sums[*a] - sums[*b];
      if (criterion < least) {
        least = criterion;
        best = {*a, *b};
      }
    }
  }
  return best;
}

}  // namespace

std::vector<double> neighbour_joining_depths(std::vector<std::vector<double>> distance) {
  const std::size_t count = distance.size();
  assert(count >= 3);
  std::vector<std::size_t> open(count);
  std::iota(open.begin(), open.end(), 0);
  std::vector<std::size_t> subtree_of = open;
  std::vector<double> depths(count);
  const auto add_branch = [&](std::size_t subtree, double length) {
    for (std::size_t leaf = 0; leaf < count; ++leaf) {
      if (subtree_of[leaf] == subtree) depths[leaf] += std::max(length, 0.0);
    }
  };

  std::vector<double> sums(count);
  while (open.size() > 3) {
    for (const std::size_t a : open) {
      sums[a] = 0;
      for (const std::size_t b : open) sums[a] += distance[a][b];
    }
    const auto [a, b] = nearest_neighbours(distance, open, sums);
    const double between = distance[a][b];
    const double to_a = (between + (sums[a] - sums[b]) / double(open.size() - 2)) / 2;
    add_branch(a, to_a);
    add_branch(b, between - to_a);
    std::ranges::replace(subtree_of, b, a);
    std::erase(open, b);
    for (const std::size_t x : open) {
      if (x != a) distance[a][x] = distance[x][a] = (distance[a][x] + distance[b][x] - between) / 2;
    }
  }
  for (std::size_t k = 0; k < 3; ++k) {
    const std::size_t a = open[k];
    const std::size_t b = open[(k + 1) % 3];
    const std::size_t c = open[(k + 2) % 3];
    add_branch(a, (distance[a][b] + distance[a][c] - distance[b][c]) / 2);
  }
  return depths;
}

}  // namespace oddnote::align
