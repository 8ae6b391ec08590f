#include <fmt/core.h>

#include "dataset/columns.hpp"
#include "dataset/npy.hpp"
#include "dataset/readers.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

// A table with a header, or else one label to a line.
std::vector<Item> read_row_labels(const TableOptions& options, std::size_t rows) {
  const std::string bytes = io::read_file(options.labels, io::Table::kMaxBytes);
  const io::Table table(bytes);
  const Columns columns = find_columns(table, options);
  if (table.rows() == rows && (columns.label || columns.id || columns.path))
    return read_items(table, columns, options);

  const std::string text = io::decode_text(bytes);
  auto lines = io::split_lines(text);
  while (lines.size() > rows && io::trim(lines.back()).empty()) lines.pop_back();
  if (lines.size() != rows || (columns.label && table.header().size() > 1)) {
    throw Error(fmt::format("it must hold {} labels, one to a line or in a column named 'label'", rows));
  }
  std::vector<Item> items(rows);
  for (std::size_t row = 0; row < rows; ++row)
    items[row].labels = split_labels(lines[row], options.label_separator);
  return items;
}

}  // namespace

Dataset read_matrix(const std::filesystem::path& file, const TableOptions& options) {
  Dataset dataset{.form = Dataset::Form::features};
  dataset.features = parse_npy(io::read_file(file, kMaxNpyBytes));
  dataset.source.label_separator = options.label_separator;
  if (options.labels.empty()) {
    dataset.items.resize(dataset.features.rows);
    dataset.notes.emplace_back("A matrix holds no labels: give them with --labels.");
    return dataset;
  }
  dataset.source.also_read = {std::filesystem::absolute(options.labels)};
  try {
    dataset.items = read_row_labels(options, dataset.features.rows);
  } catch (const Error& error) {
    throw Error(fmt::format("--labels {}: {}", options.labels.string(), error.what()));
  }
  return dataset;
}

}  // namespace oddnote::dataset
