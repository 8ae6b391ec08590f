// The order in which a progressive aligner joins its sequences.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace oddnote::align {

/// Of n sequences, nodes 0 to n - 1 are the leaves, and node n + k is made by the k-th join.
struct Join {
  std::size_t left = 0;
  std::size_t right = 0;
  double height = 0;
};

/// Gives the distance, from 0 to 1, of every sequence to each of `seeds`, at `[sequence * seeds.size() +
/// seed]`.
using SeedDistances = std::function<std::vector<double>(std::span<const std::size_t> seeds)>;

/// Above this many sequences only an even sample is clustered, so that the work stays linear.
inline constexpr std::size_t kMaxTreeSeeds = 128;

/// UPGMA over the seeds. Any other sequence is first joined to its nearest seed. Needs a sequence.
std::vector<Join> guide_tree(std::size_t count, const SeedDistances& distances);

/// A positive weight for each leaf: every branch above it, shared among the leaves under that branch
/// (Thompson et al. 1994). Close relatives thus count about as much together as a lone sequence.
std::vector<double> leaf_weights(std::span<const Join> tree);

/// Which leaves lie under `node`.
std::vector<bool> leaves_under(std::span<const Join> tree, std::size_t node);

}  // namespace oddnote::align
