#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "oddnote/sequence.hpp"

namespace oddnote::notation {

/// How roots are spelt.
enum class Naming : std::uint8_t {
  english,  ///< A to G
  german,   ///< H is B and B is B flat; `Fis` and `Es`; a small letter is a minor chord
  solfege,  ///< Do, Re, Mi
  dutch,    ///< A to G, with `Fis` and `Bes`; ChordPro's own names
};

/// What `N`, `X` and `N.C.` parse to. It never enters a `Sequence`.
inline constexpr Symbol kNoChord = -1;

/// A chord in lead-sheet (`F#m7b5/A`) or Harte (`Eb:(3,5,b7)/5`) spelling, as a symbol of
/// `Alphabet::chords` or `kNoChord`. Blanks may stand before its parts, as in `A min 7`. Nothing if the whole
/// of `word` is not a chord.
std::optional<Symbol> parse_chord(std::string_view word, Naming naming = Naming::english);

/// The sentence that names a convention in a report.
std::string_view naming_note(Naming naming);

}  // namespace oddnote::notation
