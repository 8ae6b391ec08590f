#pragma once

#include <cstddef>
#include <map>
#include <optional>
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

/// Items that another is to be seen beside.
struct Comparison {
  std::string_view title;
  std::vector<const ItemResult*> members;
};

/// For an item with a `finding`, the other item of that, or else its own and its suggested group. The finding
/// may be null.
std::vector<Comparison> comparisons_for(const Catalogue& catalogue, const ItemResult& item,
                                        const Finding* finding);

/// The rows for `line_up`, if there are two that can be aligned. `suspect` may be null.
std::optional<GroupAlignment> alignment_of(const Comparison& comparison, const ItemResult* suspect);

void line_up(GroupAlignment& group);

/// Aligns the top findings with their own and their suggested groups, then the labels by themselves.
Alignments make_alignments(const Catalogue& catalogue);

}  // namespace oddnote::report
