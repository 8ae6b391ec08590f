#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace oddnote::dataset {

/// Whether two names of splits differ at most in case.
bool same_split(std::string_view a, std::string_view b);

/// Given the splits of items that belong together, one item of the split where they should all be: the
/// commonest, and of equally common ones the training split.
std::size_t home_split(std::span<const std::string_view> splits);

}  // namespace oddnote::dataset
