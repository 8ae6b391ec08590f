#pragma once

#include <optional>
#include <string_view>

namespace oddnote::io {

/// A number as a spreadsheet shows it: `1,5`, `1.234,5`, `1 234.5`, `−3`, `3-`, `(3)`, `40%`, full-width
/// digits. `1,234` is 1234 with `comma_groups`, and else a little over 1.
std::optional<double> parse_formatted_number(std::string_view text, bool comma_groups);

}  // namespace oddnote::io
