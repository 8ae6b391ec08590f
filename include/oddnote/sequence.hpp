#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace oddnote {

using Symbol = std::int32_t;

/// What the symbols of a sequence stand for.
enum class Alphabet : std::uint8_t {
  melody,  ///< semitone steps from -11 to 11: the sign kept, octaves removed
  chords,  ///< the root's pitch class (C is 0), plus 12 if minor; in the written key, repeats merged
  tokens,  ///< indices into a vocabulary of arbitrary words
};

/// What `Sequence::places` counts.
enum class PlaceUnit : std::uint8_t { bar, line, second };

/// A melody, a chord progression or a string of tokens.
///
/// The three side arrays are each empty, or as long as `symbols`. A melody's entry describes the note that
/// the step arrives at.
struct Sequence {
  Alphabet alphabet = Alphabet::tokens;
  std::vector<Symbol> symbols;
  std::vector<float> durations;  ///< to the next onset: quarter notes in a melody, seconds in timed chords
  std::vector<float> accents;    ///< metric weight: 1 on a downbeat, halved at each level below
  std::vector<float> places;     ///< where in its source each symbol stands
  PlaceUnit place_unit = PlaceUnit::bar;
  int first_pitch = 60;  ///< MIDI number of the note before a melody's first step

  template <class Archive>
  void serialize(Archive& archive) {
    archive(alphabet, symbols, durations, accents, places, place_unit, first_pitch);
  }
};

/// A symbol as a sequence table prints it: `-2`, `F#:min`, or its word in `vocabulary`.
std::string symbol_name(Alphabet alphabet, Symbol symbol, std::span<const std::string> vocabulary = {});

}  // namespace oddnote
