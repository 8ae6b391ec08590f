#include <fmt/core.h>

#include <algorithm>

#include "core/wording.hpp"
#include "dataset/manifest.hpp"
#include "dataset/numeric.hpp"
#include "dataset/readers.hpp"
#include "io/file.hpp"
#include "io/hash.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

// Manifests carry a few numbers too (a length, a year); a table of features has more.
constexpr std::size_t kFewestFeaturesBesidePaths = 5;

void require_header(const io::Table& table, const Columns& columns) {
  const auto& header = table.header();
  const auto fractions = std::count_if(header.begin(), header.end(), [](const std::string& name) {
    return io::parse_number(name) && name.find('.') != std::string::npos;
  });
  if (!columns.label && !columns.id && 2 * static_cast<std::size_t>(fractions) > header.size()) {
    throw Error("the first row holds numbers, not the names of the columns; add a header");
  }
  if (table.rows() == 0) throw Error("the table has a header but no rows");
}

void resolve_files(const io::Table& table, std::size_t column, const std::filesystem::path& folder,
                   std::vector<Item>& items) {
  for (std::size_t row = 0; row < items.size(); ++row) {
    const std::string cell = io::unguard(table.cell(row, column));
    if (io::trim(cell).empty()) {
      items[row].fault = fmt::format("row {} names no file", row + 1);
    } else if (cell.find("://") != std::string_view::npos) {
      items[row].fault = "it is a URL, and only local files are read";
    } else {
      items[row].file = resolve_path(folder, cell);
    }
  }
}

// A spreadsheet's last row of sums would be a far outlier that bends every scale.
void mark_totals(const io::Table& table, const Columns& columns, Item& last) {
  const std::string first = io::spelling_key(table.cell(table.rows() - 1, 0));
  const bool named =
      first == "total" || first == "totals" || first == "sum" || first == "mean" || first == "average";
  if (named && columns.label != 0U && last.labels.empty())
    last.fault = "it looks like a row of totals, not an item";
}

bool any_file_exists(const std::vector<Item>& items) {
  std::error_code ignored;
  return std::any_of(items.begin(), items.end(),
                     [&](const Item& item) { return std::filesystem::exists(item.file, ignored); });
}

}  // namespace

Dataset read_table(const std::filesystem::path& file, const TableOptions& options) {
  std::string bytes = io::read_file(file, io::Table::kMaxBytes);
  std::string hash = io::hash_bytes(bytes).hex();
  Dataset dataset = table_dataset(std::move(bytes), file.parent_path(), options);
  dataset.source.table_hash = std::move(hash);
  if (dataset.form == Dataset::Form::files)
    dataset.unlisted = unlisted_files(dataset.items, file.parent_path());
  return dataset;
}

Dataset table_dataset(std::string bytes, const std::filesystem::path& folder, const TableOptions& options) {
  Dataset dataset;
  const io::Table table(std::move(bytes));
  const Columns columns = find_columns(table, options);
  require_header(table, columns);
  dataset.items = read_items(table, columns, options);
  dataset.source.label_column = columns.label;
  dataset.source.split_column = columns.split;
  dataset.source.label_separator = options.label_separator;

  const ColumnKinds kinds = sort_columns(table, columns);
  const bool many_numbers = kinds.numeric.size() >= kFewestFeaturesBesidePaths;
  if (columns.sequence && options.path_column.empty()) {
    dataset.form = Dataset::Form::sequences;
    for (std::size_t row = 0; row < table.rows(); ++row)
      dataset.items[row].sequence = io::unguard(table.cell(row, *columns.sequence));
    return dataset;
  }
  if (columns.path && !options.probabilities) {
    std::vector<Item> items = dataset.items;
    resolve_files(table, *columns.path, folder, items);
    const bool found = any_file_exists(items);
    if (found || !many_numbers || !options.path_column.empty()) {
      if (!found)
        dataset.notes.emplace_back("None of the files exists. Paths are read relative to the manifest.");
      dataset.items = std::move(items);
      dataset.source.path_column = columns.path;
      return dataset;
    }
    dataset.notes.push_back(
        fmt::format("The files in '{}' are not there, so it gives the ids of a feature table.",
                    table.header()[*columns.path]));
  }
  if (kinds.numeric.empty()) {
    throw Error(fmt::format(
        "the table has no path, sequence or numeric column, only {}; --path-column names a column of files",
        listed(table.header())));
  }
  dataset.form = Dataset::Form::features;
  mark_totals(table, columns, dataset.items.back());
  read_numbers(table, kinds, dataset);
  return dataset;
}

}  // namespace oddnote::dataset
