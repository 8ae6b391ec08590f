#include "dataset/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>

#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

using Names = std::initializer_list<std::string_view>;

std::string quoted_headers(const io::Table& table, const std::vector<std::size_t>& columns) {
  std::string list;
  for (const auto column : columns)
    list += fmt::format("{}'{}'", list.empty() ? "" : " and ", table.header()[column]);
  return list;
}

// The first name is the role's own, and wins over the rest.
std::vector<std::size_t> candidates_for(const io::Table& table, Names names) {
  auto own = table.columns_named({names.begin(), 1});
  return own.empty() ? table.columns_named({names.begin(), names.size()}) : own;
}

std::optional<std::size_t> first_of(const io::Table& table, Names names) {
  const auto found = candidates_for(table, names);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<std::size_t> only_of(const io::Table& table, Names names, std::string_view chosen) {
  const std::string_view role = *names.begin();
  const auto& header = table.header();
  if (!chosen.empty() && std::count(header.begin(), header.end(), chosen) == 1) {
    return std::find(header.begin(), header.end(), chosen) - header.begin();
  }
  const auto found = chosen.empty() ? candidates_for(table, names) : table.columns_named({&chosen, 1});
  if (found.size() > 1) {
    const bool has_option = role == "path" || role == "label";
    throw Error(fmt::format("the columns {} could each be the {}; {}", quoted_headers(table, found), role,
                            has_option ? fmt::format("choose one with --{}-column", role) : "rename one"));
  }
  if (found.empty() && !chosen.empty())
    throw Error(fmt::format("there is no column '{}' for --{}-column", chosen, role));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::string surplus_cells(const io::Table& table, std::size_t row) {
  for (std::size_t column = table.header().size(); column < table.width(row); ++column) {
    if (io::trim(table.cell(row, column)).empty()) continue;
    return fmt::format("row {} has {} cells where the header has {}", row + 1, table.width(row),
                       table.header().size());
  }
  return {};
}

}  // namespace

bool Columns::has_role(std::size_t column) const {
  return column == id || column == path || column == sequence || column == label || column == split ||
         column == artist;
}

Columns find_columns(const io::Table& table, const TableOptions& options) {
  Columns columns;
  columns.path = only_of(
      table,
      {"path", "file", "filename", "filepath", "fname", "audio", "audiofile", "audiopath", "audiofilename"},
      options.path_column);
  for (std::size_t column = 0; column < table.header().size() && !columns.path; ++column) {
    const std::string key = io::spelling_key(table.header()[column]);
    if (key.ends_with("filename") || key.ends_with("path")) columns.path = column;
  }
  columns.label = only_of(table,
                          {"label", "labels", "genre", "genres", "class", "classname", "group", "category",
                           "family", "tunefamily"},
                          options.label_column);
  if (!columns.label) columns.label = only_of(table, {"label", "song", "target", "tag", "tags"}, {});
  columns.sequence = only_of(table, {"sequence", "seq", "tokens", "intervals", "chords"}, {});
  columns.id = first_of(table, {"id", "itemid", "clipid", "trackid"});
  columns.split = first_of(table, {"split", "subset", "set", "partition", "fold"});
  columns.artist = first_of(table, {"artist", "artistid", "artistname", "performer"});
  if (columns.artist == columns.label) columns.artist.reset();
  if (columns.split == columns.label) columns.split.reset();
  return columns;
}

std::vector<std::string> split_labels(std::string_view cell, std::string_view separator) {
  std::vector<std::string> labels;
  for (std::size_t start = 0; start < cell.size();) {
    const std::size_t end =
        separator.empty() ? cell.size() : std::min(cell.find(separator, start), cell.size());
    const std::string_view label = separator.empty() ? cell : io::trim(cell.substr(start, end - start));
    if (!io::trim(label).empty()) labels.emplace_back(label);
    start = end + separator.size();
  }
  return labels;
}

std::vector<Item> read_items(const io::Table& table, const Columns& columns, const TableOptions& options) {
  std::vector<Item> items(table.rows());
  for (std::size_t row = 0; row < items.size(); ++row) {
    const auto cell = [&](std::optional<std::size_t> column) {
      return column ? io::unguard(table.cell(row, *column)) : "";
    };
    Item& item = items[row];
    item.id = io::trim(cell(columns.id)).empty() ? cell(columns.path) : cell(columns.id);
    item.labels = split_labels(cell(columns.label), options.label_separator);
    item.split = io::trim(cell(columns.split));
    item.artist = io::trim(cell(columns.artist));
    item.fault = surplus_cells(table, row);
  }
  return items;
}

}  // namespace oddnote::dataset
