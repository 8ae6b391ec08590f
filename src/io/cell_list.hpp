#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::io {

/// The values in one cell: those of a list as JSON, Python or NumPy writes it, else those between separators.
/// A blank cell has none, and with no separator any other has one.
std::vector<std::string> cell_values(std::string_view cell, std::string_view separator);

/// A cell with other values, which is written as `model` is.
std::string cell_like(std::string_view model, std::span<const std::string> values,
                      std::string_view separator);

}  // namespace oddnote::io
