#pragma once

#include <cstddef>
#include <vector>

#include "dataset/columns.hpp"

namespace oddnote::dataset {

/// The columns without a role, sorted by what they hold.
struct ColumnKinds {
  std::vector<std::size_t> numeric;
  std::vector<std::size_t> text;     ///< or mostly empty
  std::vector<std::size_t> indices;  ///< row numbers that a program wrote beside the data
};

ColumnKinds sort_columns(const io::Table& table, const Columns& columns);

/// Fills in the dataset's features. A cell that is not a number becomes NaN, which the scan reports.
void read_numbers(const io::Table& table, const ColumnKinds& kinds, Dataset& dataset);

}  // namespace oddnote::dataset
