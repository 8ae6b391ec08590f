#pragma once

#include "align/chord_key.hpp"

namespace oddnote::align {

/// The same change of key as `semitones`, said the short way: from -5 to 6.
constexpr int shortest_shift(int semitones) {
  const int up = (semitones % kPitchClasses + kPitchClasses) % kPitchClasses;
  return 2 * up > kPitchClasses ? up - kPitchClasses : up;
}

}  // namespace oddnote::align
