#pragma once

#include <string>
#include <vector>

#include "oddnote/export.hpp"
#include "verdicts/review.hpp"

namespace oddnote::report {

/// What an export does with one item.
struct Decision {
  const ItemResult* item = nullptr;  ///< its first row in the report
  std::vector<std::string> filed;    ///< its labels in the input
  verdicts::Review review;           ///< whose `labels` are those to write
  std::string split;
  std::string dropped;        ///< why it goes, if it does: `verdict` or a kind of finding
  std::string label_dropped;  ///< likewise, why one of its labels does
  bool merges_rows = false;   ///< of its rows that are equal, one stays

  bool relabelled() const { return review.labels != filed; }
};

/// A decision for each item, in the order of the input, by the verdicts and the flags. What could not be
/// applied is added to `notes`.
std::vector<Decision> decide(const Report& report, const ExportOptions& options,
                             std::vector<std::string>& notes);

/// Labels as a cell of a table that oddnote writes.
std::string label_cell(std::span<const std::string> labels, const Source& source);

/// A file of several tunes is one row, so the decisions on its tunes are taken back unless all agree.
void keep_books_whole(std::span<Decision> decisions, std::vector<std::string>& notes);

}  // namespace oddnote::report
