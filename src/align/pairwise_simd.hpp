#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "align/pairwise.hpp"

namespace oddnote::align {

/// The targets that are aligned side by side: 16-bit lanes of a 256-bit vector.
inline constexpr std::size_t kBlockLanes = 16;

/// Scores of all queries against at most `kBlockLanes` targets, at `[query * targets.size() + target]`.
std::vector<int> score_block(std::span<const Symbols> queries, std::span<const Symbols> targets,
                             const Scoring& scoring);

}  // namespace oddnote::align
