// Gives the columns of a table their roles.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/table.hpp"
#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"

namespace oddnote::dataset {

using Column = std::optional<std::size_t>;

struct Schema {
  struct Group {
    std::string name;
    std::size_t column = 0;
  };

  Column id, path, sequence, label, split;
  std::vector<std::size_t> indicators;  ///< in place of `label`: a column for each label
  bool labels_run_on = false;
  std::string label_separator;
  std::vector<Group> groups;  ///< the artist among them

  bool has_role(std::size_t column) const;
  bool has_labels() const { return label || !indicators.empty(); }
  /// What a report keeps of it.
  Source source() const;
};

std::vector<std::size_t> sequence_columns(const io::Table& table);

/// Columns that may name files, by their names, best first. `--path-column` leaves only its own.
std::vector<std::size_t> path_columns(const io::Table& table, const TableOptions& options);

/// `path` is the column that names the files, and `of_files` says whether the rows have any. Throws `Error`,
/// naming the option that settles it, when two columns could have one role.
Schema find_schema(const io::Table& table, Column path, bool of_files, const TableOptions& options);

/// An item for each row, with its id, labels, split and groups. Also says where those came from.
Dataset read_items(const io::Table& table, const Schema& schema);

}  // namespace oddnote::dataset
