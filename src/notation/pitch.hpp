#pragma once

#include <array>

#include "oddnote/sequence.hpp"

namespace oddnote::notation {

inline constexpr int kOctave = 12;
inline constexpr int kMiddleC = 60;
inline constexpr int kHighestPitch = 127;

/// The place from C of a letter from A to G, in either case: 0 to 6.
constexpr int letter_index(char letter) { return ((letter | 0x20) - 'a' + 5) % 7; }

/// Semitones from C up to a letter from A to G, in either case.
constexpr int letter_pitch(char letter) { return std::array{0, 2, 4, 5, 7, 9, 11}[letter_index(letter)]; }

constexpr bool is_note_letter(char c) { return (c >= 'A' && c <= 'G') || (c >= 'a' && c <= 'g'); }

constexpr int pitch_class(int pitch) { return (pitch % kOctave + kOctave) % kOctave; }

/// An interval as a symbol of `Alphabet::melody`: 14 is 2, -14 is -2 and -12 is 0.
constexpr Symbol step_symbol(int semitones) { return semitones % kOctave; }

}  // namespace oddnote::notation
