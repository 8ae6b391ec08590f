#include "oddnote/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "io/file.hpp"
#include "io/hash.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "report/decisions.hpp"

namespace oddnote {
namespace report {
namespace {

struct Target {
  const Source& source;
  std::filesystem::path folder;  // absolute, links resolved
  char delimiter;

  // As a manifest in `folder` names the file.
  std::string path_cell(const std::filesystem::path& file) const { return file.lexically_proximate(folder); }
  std::string label_cell(const Decision& decision) const {
    return fmt::format(
        "{}", fmt::join(decision.labels, source.label_separator.empty() ? ";" : source.label_separator));
  }
};

using Rows = std::map<std::size_t, std::vector<const Decision*>>;

// The decision that stands for a row of the input. A book of tunes is one row, and changes only if all agree.
const Decision& row_decision(const std::vector<const Decision*>& tunes, std::vector<std::string>& disputed) {
  const auto kept = std::ranges::find_if(tunes, [](const Decision* tune) { return tune->dropped.empty(); });
  if (kept == tunes.end()) return *tunes[0];
  const auto unchanged = std::ranges::find_if(
      tunes, [](const Decision* tune) { return tune->dropped.empty() && !tune->relabelled; });
  const Decision& chosen = **(unchanged == tunes.end() ? kept : unchanged);
  for (const Decision* tune : tunes) {
    if (!tune->dropped.empty() || tune->labels != chosen.labels) disputed.push_back(tune->item->id);
  }
  return chosen;
}

std::string exclusion_list(const std::vector<Decision>& decisions, const Target& target) {
  io::TableWriter table(target.delimiter);
  table.row({"id", "label", "reason"});
  for (const Decision& decision : decisions) {
    if (!decision.dropped.empty())
      table.row({decision.item->id, target.label_cell(decision), decision.dropped});
  }
  return table.str();
}

// For an input that was no table: a folder, a matrix, or data in memory.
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
    const std::size_t tune = item.id.rfind('#');
    const bool in_book = files && tune != std::string::npos &&
                         item.id.substr(0, tune).ends_with(item.file.filename().native());
    table.text(in_book ? item.id.substr(0, tune) : item.id);
    table.text(files ? target.path_cell(item.file) : std::to_string(item.rows[0]))
        .text(target.label_cell(*row));
    if (splits) table.text(row->split);
    if (artists) table.text(item.artist);
    table.end_row();
  }
  return table.str();
}

io::Table scanned_table(const Source& source) {
  if (!std::filesystem::exists(source.path) || io::hash_file(source.path).hex() != source.table_hash) {
    throw Error(fmt::format("{} has changed or gone since the scan; scan it again", source.path.string()));
  }
  return io::Table::read(source.path);
}

std::string edited_cell(std::string_view cell, std::size_t column, const Decision& decision,
                        const Target& target) {
  const Source& source = target.source;
  if (column == source.label_column && decision.relabelled) return target.label_cell(decision);
  if (column == source.split_column && decision.split != decision.item->split) return decision.split;
  const bool elsewhere = target.folder != source.path.parent_path() && !io::trim(cell).starts_with('/');
  if (column == source.path_column && elsewhere && !decision.item->file.empty())
    return target.path_cell(decision.item->file);
  return std::string(io::unguard(cell));
}

std::string edited_table(const std::vector<const Decision*>& rows, const Target& target) {
  const io::Table input = scanned_table(target.source);
  const bool adds_labels = !target.source.label_column && std::ranges::any_of(rows, &Decision::relabelled);
  std::map<std::size_t, const Decision*> kept;
  for (const Decision* row : rows) {
    // An item that is listed twice keeps both rows, unless they would now say the same.
    const std::size_t count = !row->dropped.empty() ? 0 : row->relabelled ? 1 : row->item->rows.size();
    for (std::size_t i = 0; i < count; ++i) kept[row->item->rows[i] - 1] = row;
  }
  io::TableWriter table(target.delimiter == '\t' || input.delimiter() == '\t' ? target.delimiter
                                                                              : input.delimiter());
  for (const auto& name : input.header()) table.text(name);
  if (adds_labels) table.raw("label");
  table.end_row();
  for (const auto& [row, decision] : kept) {
    for (std::size_t column = 0; column < std::max(input.header().size(), input.width(row)); ++column) {
      table.text(edited_cell(input.cell(row, column), column, *decision, target));
    }
    if (adds_labels) table.text(target.label_cell(*decision));
    table.end_row();
  }
  return table.str();
}

void refuse_overwriting(const Report& report, const std::filesystem::path& file) {
  std::error_code ignored;
  if (file.filename() == "verdicts.csv") throw Error("verdicts.csv is a name for verdicts; choose another");
  if (!std::filesystem::exists(file, ignored)) return;
  const auto is_file = [&](const std::filesystem::path& other) {
    return std::filesystem::equivalent(file, other, ignored);
  };
  const auto is_labels = [&](const auto& option) {
    return option.first == "labels" && is_file(option.second);
  };
  if (is_file(report.source.path) || std::ranges::any_of(report.items, is_file, &ItemResult::file) ||
      std::ranges::any_of(report.options, is_labels)) {
    throw Error(fmt::format("{} is part of the collection, which an export never overwrites", file.string()));
  }
}

}  // namespace
}  // namespace report

ExportSummary export_clean(const Report& report, const std::filesystem::path& file,
                           const ExportOptions& options) {
  report::refuse_overwriting(report, file);
  ExportSummary summary;
  const std::vector<report::Decision> decisions = report::decide(report, options, summary.notes);
  report::Rows by_row;
  for (const auto& decision : decisions) {
    by_row[decision.item->rows[0]].push_back(&decision);
    ++(decision.dropped.empty() ? summary.kept : summary.dropped);
    summary.relabelled += decision.dropped.empty() && decision.relabelled ? 1 : 0;
    summary.moved += decision.split == decision.item->split ? 0 : 1;
  }
  const report::Target target{
      report.source, std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path()),
      io::lower(file.extension().native()) == ".tsv" ? '\t' : ','};
  if (options.exclusions) {
    io::write_file(file, report::exclusion_list(decisions, target));
    return summary;
  }
  std::vector<std::string> disputed;
  std::vector<const report::Decision*> rows;
  for (const auto& [row, tunes] : by_row) rows.push_back(&report::row_decision(tunes, disputed));
  if (!disputed.empty())
    summary.notes.push_back(fmt::format(
        "These share a file with tunes that stay, so they must be edited there: {}.", listed(disputed, 20)));
  io::write_file(file, report.source.table_hash.empty() ? report::new_manifest(rows, target)
                                                        : report::edited_table(rows, target));
  return summary;
}

}  // namespace oddnote
