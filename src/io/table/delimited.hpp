#pragma once

#include <string_view>

#include "io/table/records.hpp"

namespace oddnote::io {

struct Dialect {
  char delimiter = ',';
  bool padded = true;  ///< blanks around cells are layout
};

/// Up to `most` rows, leaving out blank ones. Throws `Error` if a quote is never closed.
Records split_records(std::string_view text, Dialect dialect, std::size_t most = SIZE_MAX);

}  // namespace oddnote::io
