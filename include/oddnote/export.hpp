#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "oddnote/report.hpp"

namespace oddnote {

struct ExportOptions {
  std::vector<Verdict> verdicts;  ///< applied after those that the report holds
  bool flags = false;             ///< where no verdict speaks, drop what is flagged, broken or repeated
  bool relabel = false;           ///< with `flags`: give a mislabelled item its suggested label instead
  bool repair_splits = false;     ///< move items so that no repeat or artist straddles the splits
  bool exclusions = false;        ///< list the dropped items instead of the kept ones
};

struct ExportSummary {
  std::size_t kept = 0;
  std::size_t dropped = 0;
  std::size_t relabelled = 0;
  std::size_t moved = 0;  ///< to another split
  std::vector<std::string> notes;
};

/// Writes the scanned collection without its faults as a table, in the input's own columns if it was one.
/// Refuses to write over the input or any of its files.
ExportSummary export_clean(const Report& report, const std::filesystem::path& file,
                           const ExportOptions& options = {});

}  // namespace oddnote
