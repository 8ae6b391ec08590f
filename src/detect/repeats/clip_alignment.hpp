// Confirms that two clips hold one recording by laying them side by side in time.
#pragma once

#include <cstddef>
#include <optional>

#include "core/fingerprint.hpp"

namespace oddnote::detect {

/// The largest relative change of speed that is followed.
inline constexpr double kMostSpeedChange = 0.07;

/// Second t of one clip, a, sounds at second `offset + speed * t` of another, b.
struct ClipAlignment {
  double offset = 0;
  double speed = 1;
  double similarity = 0;  ///< from 0 (chance) to 1
  bool partial = false;   ///< they seem to share only a layer, or only part of their time
};

/// A guess that two words, by their numbers, describe the same moment.
struct WordSeed {
  std::ptrdiff_t a = 0;
  std::ptrdiff_t b = 0;
};

/// A quick test of the second around a seed, which few unrelated clips pass.
bool is_promising(const Fingerprint& a, const Fingerprint& b, WordSeed seed);

/// Grows an alignment from a seed. It is returned if the words agree far beyond chance throughout the time
/// that the two clips then have in common, which must hold at least 1.5 s of sound. It is `partial` if, at
/// one speed, they agree somewhat beyond chance for 3 s and half of that time.
std::optional<ClipAlignment> align_words(const Fingerprint& a, const Fingerprint& b, WordSeed seed);

/// Whether the words of two clips, aligned in this way, show them to differ however alike their attacks are.
bool words_overrule(const Fingerprint& a, const Fingerprint& b, const ClipAlignment& alignment);

/// Aligns two brief sounds by the waveforms of their attacks. The result is returned only if those agree,
/// and both clips rise and fade alike from end to end.
std::optional<ClipAlignment> align_attacks(const Fingerprint& a, const Fingerprint& b);

}  // namespace oddnote::detect
