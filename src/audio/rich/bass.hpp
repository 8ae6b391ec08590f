#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/rich/feature_list.hpp"
#include "audio/rich/harmony.hpp"
#include "dsp/framer.hpp"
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

  dsp::Framer filter_input_;
  std::vector<float> slow_;  ///< the latest block, decimated
  dsp::Stft stft_;
  std::vector<float> energies_;
  std::vector<std::array<float, 10>> shares_;
  std::vector<PitchProfile> pitches_;
};

}  // namespace oddnote::audio::rich
