#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"

namespace oddnote::dataset {

/// A row's file from its cells: `audio/fold{fold}/{name}.wav`. `{id:06}` pads a cell with zeros to six
/// digits.
class PathTemplate {
 public:
  /// `table` must outlive it. Throws `Error` for an open brace or an unknown column.
  PathTemplate(std::string_view text, const io::Table& table);

  std::string path(std::size_t row) const;

 private:
  struct Field {
    std::string before;
    std::size_t column = 0;
    std::size_t width = 0;
  };

  const io::Table& table_;
  std::vector<Field> fields_;
  std::string tail_;
};

}  // namespace oddnote::dataset
