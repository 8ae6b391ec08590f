#include "align/multiple/guide_tree.hpp"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

namespace oddnote::align {
namespace {

// Keeps the weights positive when all the sequences are equal.
constexpr double kLeastWeight = 1e-3;

class TreeBuilder {
 public:
  explicit TreeBuilder(std::size_t leaves) : leaves_(leaves) {}

  std::size_t join(std::size_t left, std::size_t right, double height) {
    joins.push_back({left, right, height});
    return leaves_ + joins.size() - 1;
  }

  std::size_t join_evenly(std::deque<std::size_t> nodes) {
    while (nodes.size() > 1) {
      nodes.push_back(join(nodes[0], nodes[1], 0));
      nodes.erase(nodes.begin(), nodes.begin() + 2);
    }
    return nodes.front();
  }

  // `distance` is square over `nodes`.
  void join_by_upgma(std::vector<std::size_t> nodes, std::vector<std::vector<double>> distance) {
    std::vector<double> sizes(nodes.size(), 1);
    std::vector<std::size_t> open(nodes.size());
    std::iota(open.begin(), open.end(), 0);
    while (open.size() > 1) {
      std::size_t a = open[0];
      std::size_t b = open[1];
      for (auto x = open.begin(); x != open.end(); ++x) {
        for (auto y = x + 1; y != open.end(); ++y) {
          if (distance[*x][*y] < distance[a][b]) std::tie(a, b) = std::pair(*x, *y);
        }
      }
      nodes[a] = join(nodes[a], nodes[b], distance[a][b] / 2);
      std::erase(open, b);
      for (const std::size_t x : open) {
        distance[a][x] = distance[x][a] =
            (sizes[a] * distance[a][x] + sizes[b] * distance[b][x]) / (sizes[a] + sizes[b]);
      }
      sizes[a] += sizes[b];
    }
  }

  std::vector<Join> joins;

 private:
  std::size_t leaves_;
};

}  // namespace

std::vector<Join> guide_tree(std::size_t count, const SeedDistances& distances) {
  std::vector<std::size_t> seeds(std::min(count, kMaxTreeSeeds));
  for (std::size_t k = 0; k < seeds.size(); ++k) seeds[k] = k * count / seeds.size();
  const std::vector<double> table = distances(seeds);

  std::vector<std::deque<std::size_t>> followers(seeds.size());
  std::vector<std::vector<double>> between_seeds;
  for (std::size_t sequence = 0; sequence < count; ++sequence) {
    const auto row = std::span(table).subspan(sequence * seeds.size(), seeds.size());
    const bool is_seed = std::ranges::binary_search(seeds, sequence);
    const std::size_t nearest =
        is_seed ? between_seeds.size() : std::size_t(std::ranges::min_element(row) - row.begin());
    followers[nearest].push_back(sequence);
    if (is_seed) between_seeds.emplace_back(row.begin(), row.end());
  }

  TreeBuilder builder(count);
  std::vector<std::size_t> nodes(seeds.size());
  for (std::size_t k = 0; k < seeds.size(); ++k) nodes[k] = builder.join_evenly(std::move(followers[k]));
  builder.join_by_upgma(std::move(nodes), std::move(between_seeds));
  return builder.joins;
}

std::vector<double> leaf_weights(std::span<const Join> tree) {
  const std::size_t leaves = tree.size() + 1;
  std::vector<double> sizes(leaves, 1);
  for (const Join& join : tree) sizes.push_back(sizes[join.left] + sizes[join.right]);
  std::vector<double> weights(sizes.size(), kLeastWeight);
  for (std::size_t k = tree.size(); k-- > 0;) {
    for (const std::size_t child : {tree[k].left, tree[k].right}) {
      const double branch = tree[k].height - (child < leaves ? 0 : tree[child - leaves].height);
      weights[child] = weights[leaves + k] + std::max(branch, 0.0) / sizes[child];
    }
  }
  weights.resize(leaves);
  return weights;
}

std::vector<bool> leaves_under(std::span<const Join> tree, std::size_t node) {
  const std::size_t leaves = tree.size() + 1;
  std::vector<bool> under(leaves + tree.size());
  under[node] = true;
  for (std::size_t k = tree.size(); k-- > 0;) {
    if (under[leaves + k]) under[tree[k].left] = under[tree[k].right] = true;
  }
  under.resize(leaves);
  return under;
}

}  // namespace oddnote::align
