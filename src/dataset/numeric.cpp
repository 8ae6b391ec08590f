#include "dataset/numeric.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

// Numbers fill at least half of the column. Counting stops once the answer is certain.
bool holds_numbers(const io::Table& table, std::size_t column) {
  std::size_t numbers = 0, others = 0;
  for (std::size_t row = 0; 2 * numbers < table.rows() && 2 * others <= table.rows(); ++row) {
    const auto value = table.number(row, column);
    ++(value && std::isfinite(*value) ? numbers : others);
  }
  return 2 * numbers >= table.rows();
}

bool is_index(std::string_view header) {
  const std::string key = io::spelling_key(header);
  return io::trim(header).empty() || key.starts_with("unnamed") || key == "index" || key == "row";
}

}  // namespace

ColumnKinds sort_columns(const io::Table& table, const Columns& columns) {
  std::vector<char> numeric(table.header().size());
  parallel_for(numeric.size(),
               [&](std::size_t column) { numeric[column] = holds_numbers(table, column) ? 1 : 0; });
  ColumnKinds kinds;
  for (std::size_t column = 0; column < numeric.size(); ++column) {
    if (columns.has_role(column)) continue;
    const bool index = is_index(table.header()[column]);
    (index ? kinds.indices : numeric[column] != 0 ? kinds.numeric : kinds.text).push_back(column);
  }
  return kinds;
}

void read_numbers(const io::Table& table, const ColumnKinds& kinds, Dataset& dataset) {
  dataset.features = Matrix(table.rows(), kinds.numeric.size());
  parallel_for(table.rows(), [&](std::size_t row) {
    for (std::size_t i = 0; i < kinds.numeric.size(); ++i) {
      const double value = table.number(row, kinds.numeric[i]).value_or(NAN);
      dataset.features(row, i) =
          std::abs(value) <= std::numeric_limits<float>::max() ? static_cast<float>(value) : NAN;
    }
  });
  for (const auto column : kinds.numeric) dataset.feature_names.push_back(table.header()[column]);

  std::vector<std::string> aside;
  for (const auto column : kinds.text) aside.push_back(fmt::format("'{}'", table.header()[column]));
  if (aside.empty()) return;
  dataset.notes.push_back(fmt::format("Set aside {} of text or mostly empty cells: {}.",
                                      counted(aside.size(), "column"), listed(aside)));
}

}  // namespace oddnote::dataset
