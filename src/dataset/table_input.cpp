#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

// Manifests carry numbers too: a year, a fold, a length. A table of features has more, and with fractions.
bool has_measurements(const io::Table& table, const ColumnKinds& kinds) {
  constexpr std::ptrdiff_t kFewest = 5;
  constexpr std::size_t kSampled = 50;
  const auto has_fractions = [&](std::size_t column) {
    for (std::size_t row = 0; row < std::min(table.rows(), kSampled); ++row) {
      if (const double value = table.number(row, column).value_or(0); value != std::round(value)) return true;
    }
    return false;
  };
  return std::count_if(kinds.numeric.begin(), kinds.numeric.end(), has_fractions) >= kFewest;
}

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

// A spreadsheet's last row of sums would be a far outlier that bends every scale.
void mark_totals(const io::Table& table, const Columns& columns, Item& last) {
  const std::string first = io::spelling_key(table.cell(table.rows() - 1, 0));
  const bool named =
      first == "total" || first == "totals" || first == "sum" || first == "mean" || first == "average";
  if (named && columns.label != 0U && last.labels.empty())
    last.fault = "it looks like a row of totals, not an item";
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
  const io::Table table(std::move(bytes), options.encoding);
  dataset.source.encoding = options.encoding;
  if (!table.encoding().empty())
    dataset.notes.push_back(
        fmt::format("The table was read as {}; --encoding names another encoding.", table.encoding()));
  const Columns columns = find_columns(table, options);
  require_header(table, columns);
  dataset.items = read_items(table, columns, options);
  dataset.source.id_column = columns.id;
  dataset.source.label_column = columns.label;
  dataset.source.split_column = columns.split;
  dataset.source.label_separator = options.label_separator;

  const ColumnKinds kinds = sort_columns(table, columns);
  if (columns.sequence && options.path_column.empty()) {
    dataset.form = Dataset::Form::sequences;
    for (std::size_t row = 0; row < table.rows(); ++row)
      dataset.items[row].sequence = io::unguard(table.cell(row, *columns.sequence));
    return dataset;
  }
  if (columns.path && !options.probabilities) {
    std::vector<Item> items = dataset.items;
    const std::size_t existing = resolve_files(table, *columns.path, folder, options.root, items);
    if (existing > 0 || !has_measurements(table, kinds) || !options.path_column.empty() ||
        !options.root.empty()) {
      if (existing == 0 && !items[0].file.empty()) {
        throw Error(fmt::format(
            "none of the files in '{}' exists, such as {}; --root names the folder that holds them",
            table.header()[*columns.path], items[0].file.string()));
      }
      refuse_segments(table, items);
      dataset.items = std::move(items);
      dataset.source.path_column = columns.path;
      return dataset;
    }
    if (!columns.id) dataset.source.id_column = columns.path;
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
