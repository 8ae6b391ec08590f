#pragma once

#include <filesystem>
#include <vector>

#include "io/table.hpp"
#include "report/export/decisions.hpp"

namespace oddnote::report {

/// One table of the input, and what an export does to it.
struct TablePlan {
  const Source* source = nullptr;
  io::Table table;
  io::TableEdits edits;
  std::vector<const Decision*> rows;  ///< for each, the decision on its item, or on its first tune
};

struct Plan {
  std::vector<Decision> decisions;
  std::vector<TablePlan> tables;  ///< none if the input had none, or if `as_tables` was false
  ExportSummary summary;
};

/// Throws `Error` if a table has changed since the scan.
Plan plan_export(const Report& report, const ExportOptions& options, bool as_tables);

/// Edits the table for the decisions in `plan.rows`. Adds the rows that go, and notes, to `summary`.
void edit_table(TablePlan& plan, bool repairs_splits, ExportSummary& summary);

/// Makes relative paths lead to their files from `folder`.
void move_paths(TablePlan& plan, const std::filesystem::path& folder, std::vector<std::string>& notes);

}  // namespace oddnote::report
