// Moves chord sequences (`Alphabet::chords`) between keys.
#pragma once

#include <span>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::align {

inline constexpr int kPitchClasses = 12;

/// The tonic (C is 0) of the major key that best holds the chords; a minor key gives its relative major.
/// Transposing the chords moves the answer by as much, so `transposed(chords, -key_of(chords))` is the same
/// in whatever key they were written.
int key_of(std::span<const Symbol> chords);

/// A chord, or a pitch class, moved up by `semitones`, which may be negative.
constexpr Symbol transposed(Symbol chord, int semitones) {
  const int root = ((chord + semitones) % kPitchClasses + kPitchClasses) % kPitchClasses;
  return chord / kPitchClasses * kPitchClasses + root;
}

/// The chords moved up by `semitones`, which may be negative.
std::vector<Symbol> transposed(std::span<const Symbol> chords, int semitones);

/// The move from -5 to 6 semitones that reaches the same key as `semitones`.
constexpr int shortest_shift(int semitones) { return (semitones % kPitchClasses + 17) % kPitchClasses - 5; }

/// The move from -5 to 6 semitones under which `chords` align best with `model`.
int closest_transposition(std::span<const Symbol> chords, std::span<const Symbol> model);

}  // namespace oddnote::align
