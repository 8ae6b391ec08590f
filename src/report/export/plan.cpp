#include "report/export/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dataset/readers.hpp"
#include "oddnote/error.hpp"
#include "report/export/split_repair.hpp"

namespace oddnote::report {
namespace {

io::Table table_as_scanned(const Source& source) {
  if (source.table) return io::Table(*source.table, source.encoding);
  try {
    dataset::InputTable table = dataset::open_table({source.path}, source.encoding);
    if (table.hash == source.table_hash) return table;
  } catch (const Error& error) {
    throw Error(fmt::format("{} has changed or gone since the scan, or cannot be read: {}",
                            source.path.string(), error.what()));
  }
  throw Error(fmt::format("{} has changed since the scan; scan it again", source.path.string()));
}

TablePlan table_plan(const Source& source, std::span<const Decision* const> rows) {
  TablePlan plan{&source, table_as_scanned(source)};
  if (plan.table.rows() != rows.size())
    throw Error(fmt::format("{} has {} rows, and the report has {}; scan it again", source.path.string(),
                            plan.table.rows(), rows.size()));
  plan.rows.assign(rows.begin(), rows.end());
  return plan;
}

std::vector<TablePlan> tables_of(const Source& source, std::span<const Decision> decisions) {
  const bool one_table = !source.table_hash.empty() || source.table;
  if (!one_table && source.parts.empty()) return {};
  std::vector<const Decision*> rows;
  for (auto decision = decisions.rbegin(); decision != decisions.rend(); ++decision) {
    for (const std::size_t row : decision->item->rows) {
      rows.resize(std::max(rows.size(), row));
      rows.at(row - 1) = &*decision;
    }
  }
  if (std::ranges::count(rows, nullptr) > 0) throw Error("the report lacks rows of its table; scan it again");
  const std::span<const Source> parts = one_table ? std::span(&source, 1) : source.parts;
  std::vector<TablePlan> tables;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t end =
        std::min(rows.size(), i + 1 < parts.size() ? parts[i + 1].first_row : rows.size());
    tables.push_back(
        table_plan(parts[i], std::span(rows).first(end).subspan(std::min(end, parts[i].first_row))));
  }
  return tables;
}

}  // namespace

Plan plan_export(const Report& report, const ExportOptions& options, bool as_tables) {
  Plan plan;
  ExportSummary& summary = plan.summary;
  plan.decisions = decide(report, options, summary.notes);
  if (!options.exclusions) keep_books_whole(plan.decisions, summary.notes);
  if (options.repair_splits) summary.splits = repair_splits(plan.decisions);
  if (as_tables) plan.tables = tables_of(report.source, plan.decisions);
  for (TablePlan& table : plan.tables) edit_table(table, options.repair_splits, summary);

  for (const Decision& decision : plan.decisions) {
    const bool kept = decision.dropped.empty();
    ++(kept ? summary.kept : summary.dropped);
    summary.relabelled += kept && decision.relabelled() ? 1 : 0;
    summary.moved += kept && plan.tables.empty() && decision.split != decision.item->split ? 1 : 0;
    if (!kept && (plan.tables.empty() || (options.exclusions && decision.item->within.piece != 0)))
      summary.exclusions.push_back(
          {decision.item->id, label_cell(decision.review.labels, report.source), decision.dropped});
  }
  return plan;
}

}  // namespace oddnote::report
