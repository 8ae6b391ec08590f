#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/table.hpp"
#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::dataset {

/// The columns of a table that have a role other than holding a feature.
struct Columns {
  std::optional<std::size_t> id, path, sequence, label, split, artist;

  bool has_role(std::size_t column) const;
};

/// Finds them by their usual names. Throws `Error` when two columns could have one role.
Columns find_columns(const io::Table& table, const TableOptions& options);

/// An item for each row, with its id, labels, split and artist.
std::vector<Item> read_items(const io::Table& table, const Columns& columns, const TableOptions& options);

/// The labels in one cell. A blank cell has none.
std::vector<std::string> split_labels(std::string_view cell, std::string_view separator);

}  // namespace oddnote::dataset
