#include "align/alignment.hpp"

#include <algorithm>
#include <cassert>
#include <iterator>
#include <unordered_map>

namespace oddnote::align {

std::vector<Symbol> without_gaps(std::span<const Symbol> row) {
  std::vector<Symbol> symbols;
  std::ranges::remove_copy(row, std::back_inserter(symbols), kGap);
  return symbols;
}

double identity(std::span<const Symbol> a, std::span<const Symbol> b) {
  assert(a.size() == b.size());
  int compared = 0;
  int equal = 0;
  for (std::size_t column = 0; column < a.size(); ++column) {
    const int both = int(a[column] != kGap) & int(b[column] != kGap);
    compared += both;
    equal += both & int(a[column] == b[column]);
  }
  return compared == 0 ? 0 : double(equal) / compared;
}

std::vector<ColumnVote> column_votes(const Alignment& alignment) {
  std::vector<ColumnVote> votes(alignment.width());
  std::unordered_map<Symbol, std::size_t> counts;
  for (std::size_t column = 0; column < votes.size(); ++column) {
    ColumnVote& vote = votes[column];
    counts.clear();
    for (const auto& row : alignment.rows) {
      if (row[column] != kGap) ++counts[row[column]];
    }
    for (const auto& row : alignment.rows) {
      if (row[column] == kGap) continue;
      ++vote.filled;
      if (const std::size_t count = counts[row[column]]; count > vote.votes) {
        vote.winner = row[column];
        vote.votes = count;
      }
    }
  }
  return votes;
}

std::vector<Symbol> consensus_row(const Alignment& alignment) {
  std::vector<Symbol> row;
  for (const ColumnVote& vote : column_votes(alignment)) {
    row.push_back(2 * vote.filled >= alignment.rows.size() ? vote.winner : kGap);
  }
  return row;
}

std::vector<Symbol> consensus(const Alignment& alignment) { return without_gaps(consensus_row(alignment)); }

}  // namespace oddnote::align
