// The tables that an export writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/decisions.hpp"

namespace oddnote::report {

struct Target {
  const Source& source;
  std::filesystem::path folder;  ///< of the file to write: absolute, links resolved
  char delimiter;
};

std::string exclusion_list(const std::vector<Decision>& decisions, const Target& target);

/// `rows` has a decision for each row or file of the input. A table keeps its own columns; any other input
/// gives a manifest. Throws `Error` if the table has changed since the scan.
std::string cleaned_table(const std::vector<const Decision*>& rows, const Target& target);

}  // namespace oddnote::report
