#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include "report/page/catalogue.hpp"

namespace oddnote::report {

struct AlignedRow {
  const ItemResult* item = nullptr;
  int shift = 0;              ///< semitones by which its chords were moved
  std::vector<Symbol> cells;  ///< with `align::kGap` at the gaps
};

/// Members of a group, lined up with each other and perhaps with a suspect.
struct GroupAlignment {
  std::string_view title;  ///< the group's label, or the id of the other copy
  std::vector<AlignedRow> rows;
  bool has_suspect = false;       ///< it is then the last row
  std::vector<Symbol> consensus;  ///< of the members alone, with a cell for each column
};

struct Alignments {
  std::vector<GroupAlignment> all;
  std::map<std::size_t, std::vector<std::size_t>> of_finding;  ///< from an index in the report, into `all`
  std::map<std::size_t, std::vector<std::size_t>> of_label;
};

/// Aligns the top findings with their own and their suggested groups, then the labels by themselves.
Alignments make_alignments(const Catalogue& catalogue);

}  // namespace oddnote::report
