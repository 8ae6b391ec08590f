// Alignment of two sequences with affine gaps (Needleman-Wunsch, Smith-Waterman, Gotoh).
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::align {

using Symbols = std::span<const Symbol>;

enum class Mode : std::uint8_t {
  global,  ///< both sequences from end to end; gaps at the ends cost like any other
  local,   ///< the best pair of stretches; never below 0
};

/// A gap of k symbols costs `gap_open + (k - 1) * gap_extend`, with `gap_open >= gap_extend >= 0`.
struct Scoring {
  Mode mode = Mode::global;
  int match = 1;
  int mismatch = -1;
  int gap_open = 1;
  int gap_extend = 1;
  /// If not 0, symbols lie in [0, alphabet_size) and `substitution` replaces `match` and `mismatch`.
  std::size_t alphabet_size = 0;
  std::vector<std::int8_t> substitution;  ///< a row for each query symbol, a column for each target symbol

  int pair(Symbol query, Symbol target) const {
    if (alphabet_size == 0) return query == target ? match : mismatch;
    return substitution[static_cast<std::size_t>(query) * alphabet_size + static_cast<std::size_t>(target)];
  }
  int gap(std::size_t length) const {
    return length == 0 ? 0 : gap_open + static_cast<int>(length - 1) * gap_extend;
  }
};

/// The best score of one pair, by the plain recurrence: the reference for the vector kernel.
int score_pair(Symbols query, Symbols target, const Scoring& scoring);

/// The score of every query against every target, at `[query * targets.size() + target]`.
/// Vectorised across targets, which are prepared once for all queries, and run on all threads.
std::vector<int> score_table(std::span<const Symbols> queries, std::span<const Symbols> targets,
                             const Scoring& scoring);

/// `score_table(set, set, scoring)` in half the time. The scoring must be symmetric.
std::vector<int> score_all_pairs(std::span<const Symbols> set, const Scoring& scoring);

}  // namespace oddnote::align
