// Turns decisions on items into edits of the rows that list them.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/wording.hpp"
#include "dataset/label_cells.hpp"
#include "dataset/row_files.hpp"
#include "dataset/splits.hpp"
#include "io/cell_list.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "report/export/label_twins.hpp"
#include "report/export/plan.hpp"

namespace oddnote::report {
namespace {

using Labels = std::vector<std::string>;

Labels changed_labels(const Labels& labels, const verdicts::Review& review) {
  Labels changed;
  for (const std::string& label : labels.empty() ? Labels{""} : labels) {
    const auto change = review.changes.find(label);
    const std::string& now = change == review.changes.end() ? label : change->second;
    const bool doubled = change != review.changes.end() &&
                         (std::ranges::count(changed, now) > 0 ||
                          (std::ranges::count(labels, now) > 0 && !review.changes.contains(now)));
    if (!now.empty() && !doubled) changed.push_back(now);
  }
  return changed;
}

class RowEditor {
 public:
  RowEditor(TablePlan& plan, ExportSummary& summary)
      : plan_(plan), table_(plan.table), source_(*plan.source), summary_(summary) {}

  void edit(bool repairs_splits) {
    const bool has_labels = source_.label_column || !source_.indicator_columns.empty();
    const auto relabels = [](const Decision* row) { return row->dropped.empty() && row->relabelled(); };
    if (std::ranges::any_of(plan_.rows, relabels)) {
      if (has_labels) twins_ = label_twins(table_, source_);
      if (!has_labels)
        plan_.edits.added_column = std::ranges::count(table_.header(), "label") > 0 ? "new_label" : "label";
    }
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const Decision& decision = *plan_.rows[row];
      const Labels labels = has_labels ? dataset::labels_in_row(table_, source_, row) : decision.filed;
      const Labels changed = changed_labels(labels, decision.review);
      const std::string why = !decision.dropped.empty()            ? decision.dropped
                              : changed.empty() && !labels.empty() ? decision.label_dropped
                              : repeats_a_row(row, repairs_splits)
                                  ? std::string(kind_name(Kind::duplicate_id))
                                  : "";
      if (!why.empty()) {
        plan_.edits.dropped.insert(row);
        if (decision.item->within.piece == 0 || decision.dropped.empty())
          summary_.exclusions.push_back({decision.item->id, label_cell(labels, source_), why});
        continue;
      }
      if (!plan_.edits.added_column.empty() && !changed.empty())
        set(row, table_.header().size(), label_cell(changed, source_));
      if (has_labels && changed != labels) relabel(row, labels, changed);
      if (repairs_splits) move(row, decision);
    }
    add_notes();
  }

 private:
  void set(std::size_t row, std::size_t column, const std::string& text) {
    plan_.edits.cells[{row, column}] = {table_.is_json() ? text : io::guard(text)};
  }

  bool repeats_a_row(std::size_t row, bool repairs_splits) {
    const Decision& decision = *plan_.rows[row];
    if (decision.item->rows.size() == 1 || !(decision.merges_rows || repairs_splits)) return false;
    std::vector<std::string_view> cells;
    for (std::size_t column = 0; column < table_.width(row); ++column)
      cells.push_back(repairs_splits && column == source_.split_column ? "" : table_.cell(row, column));
    // Rows that differed only in their split are made equal by the repair itself.
    const std::string_view split = source_.split_column ? table_.cell(row, *source_.split_column) : "";
    const auto [first, is_new] = seen_.try_emplace(std::move(cells), split);
    return !is_new && (decision.merges_rows || first->second != split);
  }

  void relabel(std::size_t row, const Labels& labels, const Labels& changed) {
    if (!dataset::write_labels(table_, source_, row, changed, plan_.edits)) {
      throw Error(fmt::format("{} has a column for each label, and none for all of {}", source_.path.string(),
                              listed(changed)));
    }
    for (const LabelTwin& twin : twins_) {
      const std::string_view cell = table_.cell(row, twin.column);
      if (io::trim(cell).empty() && !labels.empty()) continue;
      Labels values;
      for (const std::string& label : changed) {
        const auto value = twin.value_of.find(label);
        if (value == twin.value_of.end()) unknown_.insert(fmt::format("'{}'", label));
        if (value != twin.value_of.end()) values.push_back(value->second);
      }
      plan_.edits.cells[{row, twin.column}] = {io::cell_like(cell, values, source_.label_separator)};
    }
  }

  void move(std::size_t row, const Decision& decision) {
    const std::string split = source_.split_column
                                  ? io::unguard(io::trim(table_.cell(row, *source_.split_column)))
                                  : decision.item->split;
    if (split.empty() || decision.split.empty() || dataset::same_split(split, decision.split)) return;
    if (!source_.split_column)
      throw Error(
          "the splits are not a column that could be edited; export one manifest instead, as with --out "
          "clean.csv");
    plan_.edits.cells[{row, *source_.split_column}] = {decision.split};
    summary_.moved += moved_.insert(&decision).second ? 1 : 0;
  }

  void add_notes() {
    Labels names;
    for (const LabelTwin& twin : twins_) names.push_back(fmt::format("'{}'", table_.header()[twin.column]));
    if (!names.empty())
      summary_.notes.push_back(fmt::format("Kept in step with the label: {}.", listed(names)));
    if (unknown_.empty()) return;
    summary_.notes.push_back(
        fmt::format("No row tells what {} is there, so it is left out for you to fill in.",
                    listed({unknown_.begin(), unknown_.end()})));
  }

  TablePlan& plan_;
  const io::Table& table_;
  const Source& source_;
  ExportSummary& summary_;
  std::vector<LabelTwin> twins_;
  std::map<std::vector<std::string_view>, std::string_view> seen_;  // rows, with their splits
  std::set<const Decision*> moved_;
  std::set<std::string> unknown_;
};

}  // namespace

void edit_table(TablePlan& plan, bool repairs_splits, ExportSummary& summary) {
  RowEditor(plan, summary).edit(repairs_splits);
}

void move_paths(TablePlan& plan, const std::filesystem::path& folder, std::vector<std::string>& notes) {
  const Source& source = *plan.source;
  if (folder == source.path.parent_path()) return;
  bool named_otherwise = false;
  for (std::size_t row = 0; row < plan.rows.size(); ++row) {
    const ItemResult& item = *plan.rows[row]->item;
    if (item.file.empty() || plan.edits.dropped.contains(row)) continue;
    const std::string cell = source.path_column ? io::unguard(plan.table.cell(row, *source.path_column)) : "";
    const std::filesystem::path named = dataset::resolve_path(folder, cell);
    const auto spelled = [](const std::filesystem::path& path) {
      return io::normalised(path.filename().native(), io::Form::composed);
    };
    if (cell.empty() || !item.within.member.empty() || spelled(named) != spelled(item.file)) {
      named_otherwise = true;
    } else if (named.lexically_normal() != item.file.lexically_normal()) {
      const std::string path = item.file.lexically_proximate(folder);
      plan.edits.cells[{row, *source.path_column}] = {plan.table.is_json() ? path : io::guard(path)};
    }
  }
  if (named_otherwise)
    notes.emplace_back(
        "Its rows name their files as before; from another folder, a scan may need --root to find them.");
}

}  // namespace oddnote::report
