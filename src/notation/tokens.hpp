#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "notation/notation.hpp"

namespace oddnote::notation {

/// The `sequence` column of a table, read in one alphabet.
struct TokenColumn {
  Alphabet alphabet = Alphabet::tokens;
  std::vector<Piece> rows;              ///< one for each cell; an empty cell gives an empty sequence
  std::vector<std::string> vocabulary;  ///< sorted; filled for `Alphabet::tokens` only
  std::vector<std::string> notes;       ///< how the column was understood, where that is not plain
};

/// Reads the cells as semitone steps, pitches (MIDI numbers or `F#4`) or chords if nine words in ten are
/// such, and else as arbitrary tokens. A stray word is skipped and named in its row's notes; a row that is
/// mostly strays has an error. The result does not depend on the order of the cells.
TokenColumn read_token_column(std::span<const std::string_view> cells);

}  // namespace oddnote::notation
