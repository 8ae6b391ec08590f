// Harmony, as Fourier coefficients of the pitch-class profile. Their magnitudes do not depend on the key.
#pragma once

#include <array>
#include <span>

namespace oddnote::audio::rich {

/// Harmonics of the octave in the pitch-class profile: 1 to 6 are the six interval qualities, and 12 says
/// how closely the pitches keep to one tuning.
inline constexpr std::array<int, 7> kPitchHarmonics = {1, 2, 3, 4, 5, 6, 12};

using PerHarmonic = std::array<float, kPitchHarmonics.size()>;
/// The real parts for each of `kPitchHarmonics`, then the imaginary parts.
using PitchProfile = std::array<float, 2 * kPitchHarmonics.size()>;

/// The pitch classes of the peaks in bins 5 to 200 of a power spectrum of 256 bins.
PitchProfile pitch_profile(std::span<const float> power);

/// The strength of each of `kPitchHarmonics`: within single frames, and over them all.
struct Intervals {
  Intervals(std::span<const float> weights, std::span<const PitchProfile> pitches);

  PerHarmonic of_chords;
  PerHarmonic of_scale;
};

}  // namespace oddnote::audio::rich
