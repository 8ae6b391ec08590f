#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/rich/feature_list.hpp"
#include "audio/rich/frames.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio::rich {

/// One passage below 1.2 kHz, through windows of 186 ms: bass notes and chords that the shared spectrogram is
/// too coarse to separate.
class Bass {
 public:
  Bass();

  void push(std::span<const float> samples);
  /// Adds the features. Call it once, last.
  void describe(FeatureList& features);

 private:
  void measure(std::span<const float> power);

  std::vector<float> pending_;  ///< samples that the decimating filter still needs
  dsp::Stft stft_;
  Spectrum last_ripple_{};
  std::vector<float> energies_;
  std::vector<std::array<float, 10>> shares_;
  std::vector<std::array<float, 5>> glides_;
  std::vector<PitchProfile> pitches_;
};

}  // namespace oddnote::audio::rich
