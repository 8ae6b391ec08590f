#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace oddnote {

/// The place in `words`, which is not empty, of the one that the fewest edits make of `typed`.
std::size_t nearest_word(std::string_view typed, std::span<const std::string> words);

}  // namespace oddnote
