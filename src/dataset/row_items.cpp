// Reads the rows of a table as items, by its schema.
#include <fmt/format.h>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "dataset/account.hpp"
#include "dataset/column_names.hpp"
#include "dataset/label_cells.hpp"
#include "dataset/schema.hpp"
#include "io/hash.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"

#include <set>

namespace oddnote::dataset {
namespace {

std::string surplus_cells(const io::Table& table, std::size_t row) {
  for (std::size_t column = table.header().size(); column < table.width(row); ++column) {
    if (io::trim(table.cell(row, column)).empty()) continue;
    return fmt::format("row {} has {} cells where the header has {}", row + 1, table.width(row),
                       table.header().size());
  }
  return {};
}

// Of its cells, but for those that an export may change.
std::uint64_t row_signature(const io::Table& table, const Schema& schema, std::size_t row) {
  std::string cells;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    if (column != schema.label && column != schema.split)
      cells.append(table.cell(row, column)).push_back('\0');
  }
  return io::hash_bytes(cells).low >> 12 | 1;  // small enough for any reader of JSON
}

// Those without a role that have a few values, each on many rows.
std::vector<std::string> possible_label_columns(const io::Table& table, const Schema& schema) {
  constexpr std::size_t kSeenRows = 200;
  const auto rows = sample_rows(table.rows(), kSeenRows);
  std::vector<std::string> names;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    std::set<std::string_view> values;
    for (const std::size_t row : rows) values.insert(table.cell(row, column));
    if (!schema.has_role(column) && values.size() > 1 && 3 * values.size() <= rows.size())
      names.push_back(fmt::format("'{}'", table.header()[column]));
  }
  return names;
}

void explain_roles(const io::Table& table, const Schema& schema, Dataset& dataset) {
  if (const auto names =
          schema.has_labels() ? std::vector<std::string>() : possible_label_columns(table, schema);
      !names.empty())
    explain_absence(
        dataset, Aspect::labels,
        fmt::format("--label-column could name {}{}", names.size() > 1 ? "one of " : "", listed(names)));
  if (schema.label) {
    explain(
        dataset, Aspect::labels,
        column_in_words(table, *schema.label) + (schema.labels_run_on ? " and the cells after it" : "") +
            (schema.label_separator.empty() ? "" : fmt::format(", parted at '{}'", schema.label_separator)));
  }
  if (!schema.indicators.empty())
    explain(dataset, Aspect::labels,
            fmt::format("the names of {} columns of yes or no", schema.indicators.size()));
  if (schema.split) explain(dataset, Aspect::splits, column_in_words(table, *schema.split));
  for (const auto& [name, column] : schema.groups)
    dataset.origins.push_back(
        {Aspect::groups, fmt::format("{} by {}", name, column_in_words(table, column))});
}

}  // namespace

Dataset read_items(const io::Table& table, const Schema& schema) {
  Dataset dataset{.items = std::vector<Item>(table.rows()), .source = schema.source()};
  parallel_for(table.rows(), [&](std::size_t row) {
    const auto cell = [&](Column column) { return column ? io::unguard(table.cell(row, *column)) : ""; };
    Item& item = dataset.items[row];
    item.id = io::trim(cell(schema.id)).empty() ? cell(schema.path) : cell(schema.id);
    if (io::trim(item.id).empty()) item.signature = row_signature(table, schema, row);
    item.labels = labels_in_row(table, dataset.source, row);
    item.split = io::trim(cell(schema.split));
    for (const auto& [name, column] : schema.groups) {
      std::string group(io::trim(cell(column)));
      if (name == "artist") {
        item.artist = std::move(group);
      } else if (!group.empty()) {
        item.groups.push_back({name, std::move(group)});
      }
    }
    if (!schema.labels_run_on) item.fault = surplus_cells(table, row);
  });
  explain_roles(table, schema, dataset);
  return dataset;
}

}  // namespace oddnote::dataset
