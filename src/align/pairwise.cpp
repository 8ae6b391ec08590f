#include "align/pairwise.hpp"

#include <algorithm>
#include <numeric>

#include "align/pairwise_simd.hpp"
#include "core/parallel.hpp"

namespace oddnote::align {
namespace {

/// Sequences from short to long, so that the lanes of a block end together.
struct ByLength {
  std::vector<std::size_t> origin;
  std::vector<Symbols> sequences;

  explicit ByLength(std::span<const Symbols> set) : origin(set.size()) {
    std::iota(origin.begin(), origin.end(), 0);
    std::ranges::stable_sort(origin, {}, [&](std::size_t i) { return set[i].size(); });
    for (const std::size_t i : origin) sequences.push_back(set[i]);
  }

  std::size_t block_count() const { return (sequences.size() + kBlockLanes - 1) / kBlockLanes; }
  std::span<const Symbols> block(std::size_t b) const {
    const std::size_t first = b * kBlockLanes;
    return std::span(sequences).subspan(first, std::min(kBlockLanes, sequences.size() - first));
  }
};

}  // namespace

std::vector<int> score_table(std::span<const Symbols> queries, std::span<const Symbols> targets,
                             const Scoring& scoring) {
  const ByLength sorted(targets);
  std::vector<int> table(queries.size() * targets.size());
  parallel_for(sorted.block_count(), [&](std::size_t b) {
    const auto block = sorted.block(b);
    const std::vector<int> scores = score_block(queries, block, scoring);
    for (std::size_t q = 0; q < queries.size(); ++q) {
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        table[q * targets.size() + sorted.origin[b * kBlockLanes + lane]] = scores[q * block.size() + lane];
      }
    }
  });
  return table;
}

std::vector<int> score_all_pairs(std::span<const Symbols> set, const Scoring& scoring) {
  const ByLength sorted(set);
  std::vector<int> table(set.size() * set.size());
  parallel_for(sorted.block_count(), [&](std::size_t b) {
    // A block meets itself and the longer sequences, so the short side is the one held in the cache.
    const std::size_t first = b * kBlockLanes;
    const auto block = sorted.block(b);
    const auto queries = std::span(sorted.sequences).subspan(first);
    const std::vector<int> scores = score_block(queries, block, scoring);
    for (std::size_t q = 0; q < queries.size(); ++q) {
      for (std::size_t lane = 0; lane < block.size(); ++lane) {
        const std::size_t i = sorted.origin[first + q];
        const std::size_t j = sorted.origin[first + lane];
        table[i * set.size() + j] = table[j * set.size() + i] = scores[q * block.size() + lane];
      }
    }
  });
  return table;
}

}  // namespace oddnote::align
