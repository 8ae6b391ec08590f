// A multiple alignment, and what can be read from one.
#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::align {

inline constexpr Symbol kGap = std::numeric_limits<Symbol>::min();

struct Alignment {
  std::vector<std::vector<Symbol>> rows;  ///< symbols and `kGap`, all of one length

  std::size_t width() const { return rows.empty() ? 0 : rows.front().size(); }
};

std::vector<Symbol> without_gaps(std::span<const Symbol> row);

/// Of the columns in which both rows hold a symbol, the share in which it is the same one. 0 if there is
/// none.
double identity(std::span<const Symbol> a, std::span<const Symbol> b);

struct ColumnVote {
  Symbol winner = kGap;    ///< the commonest symbol; of equally common ones, the first from the top
  std::size_t votes = 0;   ///< rows that hold it
  std::size_t filled = 0;  ///< rows that hold any symbol
};

std::vector<ColumnVote> column_votes(const Alignment& alignment);

/// The commonest symbol of each column that at least half of the rows fill, and `kGap` in the others.
std::vector<Symbol> consensus_row(const Alignment& alignment);

/// `consensus_row` without its gaps.
std::vector<Symbol> consensus(const Alignment& alignment);

}  // namespace oddnote::align
