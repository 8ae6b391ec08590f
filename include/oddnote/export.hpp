#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "oddnote/report.hpp"

namespace oddnote {

struct ExportOptions {
  std::vector<Verdict> verdicts;  ///< joined with those that the report holds
  bool flags = false;             ///< where no verdict speaks, drop what is flagged, broken or repeated
  bool relabel = false;           ///< as `flags`, but take a suggested label that is likelier than not
  bool repair_splits = false;     ///< move items so that nothing which belongs together straddles the splits
  bool exclusions = false;        ///< list the dropped rows instead of the kept ones
  std::vector<std::filesystem::path> also_read;  ///< files that the caller read, such as the verdicts'
};

/// A row that an export leaves out.
struct Exclusion {
  std::string id;
  std::string label;
  std::string reason;  ///< `verdict`, or a kind of finding
};

/// The kept items of one split, before and after they were moved.
struct SplitChange {
  struct Counts {
    std::size_t before = 0;
    std::size_t after = 0;
  };
  std::string split;
  Counts items;
  std::map<std::string, Counts> labels;
};

struct ExportSummary {
  std::size_t kept = 0;  ///< items, as are the next three
  std::size_t dropped = 0;
  std::size_t relabelled = 0;
  std::size_t moved = 0;  ///< to another split
  std::vector<std::string> notes;
  std::vector<Exclusion> exclusions;  ///< in the input's order
  std::vector<SplitChange> splits;    ///< with `repair_splits`
};

/// Writes the scanned collection without its faults. A table comes out byte for byte but for what was
/// decided, several tables into the folder `file`, and any other input as a manifest. Refuses to write over
/// anything that the scan read, or over a report.
ExportSummary export_clean(const Report& report, const std::filesystem::path& file,
                           const ExportOptions& options = {});

/// What `export_clean` would do. Writes nothing.
ExportSummary preview_export(const Report& report, const ExportOptions& options = {});

}  // namespace oddnote
