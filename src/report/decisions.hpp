#pragma once

#include <string>
#include <vector>

#include "dataset/review.hpp"
#include "oddnote/export.hpp"

namespace oddnote::report {

/// What an export does with one item.
struct Decision {
  const ItemResult* item = nullptr;  ///< its first row in the report
  std::vector<std::string> filed;    ///< its labels in the input
  dataset::Review review;            ///< whose `labels` are those to write
  std::string split;
  std::string dropped;   ///< why it goes, if it does: `verdict` or a kind of finding
  bool one_row = false;  ///< if it is listed several times, its rows become one

  bool relabelled() const { return review.labels != filed; }
};

/// A decision for each item, in the order of the input. What could not be applied is added to `notes`.
std::vector<Decision> decide(const Report& report, const ExportOptions& options,
                             std::vector<std::string>& notes);

}  // namespace oddnote::report
