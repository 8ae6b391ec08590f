#pragma once

#include <string_view>
#include <vector>

#include "notation/chords/sheet_words.hpp"

namespace oddnote::notation {

/// The conventions of one sheet.
struct SheetStyle {
  Naming naming = Naming::english;
  bool dash_is_minor = false;   ///< `A-` for A minor, as in jazz charts
  bool round_brackets = false;  ///< chords stand within the lyrics as `(Am)`
};

struct SheetLine {
  std::vector<SheetChord> chords;  ///< empty for lyrics, tablature, fingerings and other text
  std::vector<std::string_view> unknown;
  int plays = 1;  ///< from a mark such as `x2`
};

/// Finds the chords of a line: within the lyrics in brackets, or on a line of their own.
SheetLine read_sheet_line(std::string_view line, const SheetStyle& style);

/// The conventions under which the lines make most sense.
SheetStyle guess_sheet_style(const std::vector<std::string_view>& lines);

/// Whether a text has more control characters than a slip would leave.
bool is_binary(std::string_view text);

/// Whether the start of a text has several lines of chords.
bool looks_like_sheet(std::string_view text);

}  // namespace oddnote::notation
