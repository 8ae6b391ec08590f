// Finds the transposition at which two strands agree best, from their pairs of successive pitches.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "detect/groups/strand.hpp"

namespace oddnote::detect {

/// A kind of progression that transposition leaves as it is, on one root.
struct Progression {
  std::uint8_t kind = 0;
  std::uint8_t root = 0;
  float weight = 0;
};

/// The progressions that occur in a strand of a melody or of chords.
std::vector<Progression> progressions_of(const Strand& strand);

class KeyMatcher {
 public:
  explicit KeyMatcher(std::span<const Progression> own);

  /// The semitones, from 0 to 11, by which to move the other strand up.
  int shift_of(std::span<const Progression> other) const;

  static constexpr std::size_t kKinds = 4 * 12;  ///< major or minor at each end, and the step

 private:
  std::array<std::array<float, 24>, kKinds> weights_{};  // by root, twice over, so that a shift is an offset
};

}  // namespace oddnote::detect
