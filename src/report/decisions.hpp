#pragma once

#include <string>
#include <vector>

#include "oddnote/export.hpp"

namespace oddnote::report {

/// What an export does with one item.
struct Decision {
  const ItemResult* item = nullptr;  ///< its first row in the report
  std::vector<std::string> labels;
  std::string split;
  std::string dropped;  ///< why it goes, if it does: `verdict` or a kind of finding
  bool relabelled = false;
  bool reviewed = false;  ///< a verdict speaks of it
};

/// A decision for each item, in the order of the input. What could not be applied is added to `notes`.
std::vector<Decision> decide(const Report& report, const ExportOptions& options,
                             std::vector<std::string>& notes);

}  // namespace oddnote::report
