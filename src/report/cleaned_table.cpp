#include "report/cleaned_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "dataset/manifest.hpp"
#include "io/hash.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::report {
namespace {

std::string label_cell(const Decision& decision, const Source& source) {
  return fmt::format(
      "{}", fmt::join(decision.review.labels, source.label_separator.empty() ? ";" : source.label_separator));
}

// The id of the row or file that an item comes from: that of a tune in a book has its number cut off.
std::string row_id(const ItemResult& item) {
  return item.in_book ? item.id.substr(0, item.id.rfind('#')) : item.id;
}

std::string new_manifest(const std::vector<const Decision*>& rows, const Target& target) {
  const bool files = std::ranges::any_of(rows, [](const Decision* row) { return !row->item->file.empty(); });
  const bool splits = std::ranges::any_of(rows, [](const Decision* row) { return !row->split.empty(); });
  const bool artists =
      std::ranges::any_of(rows, [](const Decision* row) { return !row->item->artist.empty(); });
  io::TableWriter table(target.delimiter);
  table.raw("id").raw(files ? "path" : "row").raw("label");
  if (splits) table.raw("split");
  if (artists) table.raw("artist");
  table.end_row();
  for (const Decision* row : rows) {
    if (!row->dropped.empty()) continue;
    const ItemResult& item = *row->item;
    table.text(row_id(item))
        .text(files ? item.file.lexically_proximate(target.folder).string() : std::to_string(item.rows[0]));
    table.text(label_cell(*row, target.source));
    if (splits) table.text(row->split);
    if (artists) table.text(item.artist);
    table.end_row();
  }
  return table.str();
}

// A row of the cleaned table: a row of the input, with another label cell if that changes.
struct Edit {
  const Decision* decision = nullptr;
  std::optional<std::string> label;
};

// An item that is listed several times keeps all its rows unless it is edited. Then it has one, or one for
// each label if the table cannot hold several in a cell.
void add_edits(const Decision& decision, const Source& source, std::multimap<std::size_t, Edit>& edits) {
  const auto& rows = decision.item->rows;
  const auto& labels = decision.review.labels;
  if (!decision.relabelled() && (!decision.one_row || rows.size() == 1)) {
    for (const std::size_t row : rows) edits.emplace(row - 1, Edit{&decision});
  } else if (labels.size() > 1 && source.label_separator.empty()) {
    for (std::size_t i = 0; i < labels.size(); ++i)
      edits.emplace(rows[std::min(i, rows.size() - 1)] - 1, Edit{&decision, labels[i]});
  } else {
    edits.emplace(rows[0] - 1, Edit{&decision, label_cell(decision, source)});
  }
}

std::string edited_cell(const std::string& cell, std::size_t column, const Edit& edit, const Target& target) {
  const Decision& decision = *edit.decision;
  const ItemResult& item = *decision.item;
  if (column == target.source.id_column) return row_id(item);
  if (column == target.source.label_column) return edit.label.value_or(cell);
  if (column == target.source.split_column && decision.one_row && io::trim(cell) != decision.split)
    return decision.split;
  if (column != target.source.path_column || item.file.empty() ||
      dataset::resolve_path(target.folder, cell) == item.file)
    return cell;
  return item.file.lexically_proximate(target.folder);
}

std::string edited_table(const std::vector<const Decision*>& rows, const Target& target) {
  const Source& source = target.source;
  if (!std::filesystem::exists(source.path) || io::hash_file(source.path).hex() != source.table_hash) {
    throw Error(fmt::format("{} has changed or gone since the scan; scan it again", source.path.string()));
  }
  const io::Table input = io::Table::read(source.path);
  std::multimap<std::size_t, Edit> edits;
  for (const Decision* row : rows) {
    if (row->dropped.empty()) add_edits(*row, source, edits);
  }
  // Ids that were row numbers are written down, or the verdicts would slide on to other rows.
  const bool adds_ids = !source.id_column && !source.path_column;
  const bool adds_labels = !source.label_column && std::ranges::any_of(rows, &Decision::relabelled);
  io::TableWriter table(target.delimiter == '\t' || input.delimiter() == '\t' ? target.delimiter
                                                                              : input.delimiter());
  if (adds_ids) table.raw("id");
  for (const auto& name : input.header()) table.text(name);
  if (adds_labels) table.raw("label");
  table.end_row();
  for (const auto& [row, edit] : edits) {
    if (adds_ids) table.text(edit.decision->item->id);
    for (std::size_t column = 0; column < std::max(input.header().size(), input.width(row)); ++column) {
      table.text(edited_cell(io::unguard(input.cell(row, column)), column, edit, target));
    }
    if (adds_labels) table.text(edit.label.value_or(""));
    table.end_row();
  }
  return table.str();
}

}  // namespace

std::string exclusion_list(const std::vector<Decision>& decisions, const Target& target) {
  io::TableWriter table(target.delimiter);
  table.row({"id", "label", "reason"});
  for (const Decision& decision : decisions) {
    if (!decision.dropped.empty())
      table.row({decision.item->id, label_cell(decision, target.source), decision.dropped});
  }
  return table.str();
}

std::string cleaned_table(const std::vector<const Decision*>& rows, const Target& target) {
  return target.source.table_hash.empty() ? new_manifest(rows, target) : edited_table(rows, target);
}

}  // namespace oddnote::report
