// What is measured on each frame of the spectrogram.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "audio/analyser.hpp"

namespace oddnote::audio::rich {

inline constexpr std::size_t kMels = 48;
inline constexpr std::size_t kOctaves = 7;  // up to 180, 360, 700, 1,400, 2,800, 5,500 and 10,000 Hz
/// Harmonics of the octave in the pitch-class profile: 1 to 6 are the six interval qualities, and 12 says
/// how closely the pitches keep to one tuning.
inline constexpr std::array<int, 7> kPitchHarmonics = {1, 2, 3, 4, 5, 6, 12};

inline constexpr float kFrameRange = 1e-7F;  // 70 dB below a frame's peak, bit depth and codec would show
inline constexpr float kSilentPower = 1e-14F;
inline constexpr float kFlatRipple = 1e-3F;

/// Float files may hold any finite value, whose power may not be finite.
inline float bounded_power(float power) { return power < 1e20F ? power : 1e20F; }

using PerOctave = std::array<float, kOctaves>;
using Spectrum = std::array<float, kBins>;
/// The real parts for each of `kPitchHarmonics`, then the imaginary parts.
using PitchProfile = std::array<float, 2 * kPitchHarmonics.size()>;

/// "Ripple" below is the log spectrum less its local mean: the partials without the timbre.
struct Frame {
  float energy = 0;
  std::array<float, kMels> mel;
  std::array<float, 4>
      shape;              ///< logs of: the centroid and spread of magnitude, the peak, the centroid of power
  PerOctave tonality;     ///< the log of the arithmetic over the geometric mean
  PerOctave crest;        ///< the log of the peak over the mean
  PerOctave valley;       ///< the log of the geometric mean over the least
  PerOctave ripple;       ///< the log of its mean square
  PerOctave steadiness;   ///< the ripple's correlation with that of the frame before
  PerOctave persistence;  ///< and with that of two frames before
  PerOctave glide;        ///< how far the partials have slid since then, as in vibrato and speech
  PitchProfile pitch;
};

class FrameMeter {
 public:
  /// Frames must come in order. The result lasts until the next call.
  const Frame& measure(std::span<const float> power);

 private:
  struct Ripple {
    Spectrum values{};
    PerOctave squares{};
  };
  void measure_texture(const Spectrum& power, bool in_full);
  void compare_ripples();

  std::size_t count_ = 0;
  std::array<Ripple, 3> ripples_;  ///< of the last frames, by their number modulo 3
  Frame frame_{};                  ///< what a frame skips keeps its last value
};

/// Fills `ripple` up to the last octave's edge. `level` is the log of power.
void take_ripple(const Spectrum& level, Spectrum& ripple);
/// The pitch classes of the spectral peaks in bins 5 to 200.
PitchProfile pitch_profile(const Spectrum& power, const Spectrum& level, const Spectrum& ripple);

}  // namespace oddnote::audio::rich
