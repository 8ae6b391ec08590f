#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "audio/rich/feature_list.hpp"
#include "dsp/framer.hpp"
#include "dsp/runs.hpp"

namespace oddnote::audio::rich {

/// The loudness of one passage in steps of 2.9 ms: attacks, decays and grain that the spectrogram blurs.
class Envelope {
 public:
  void push(std::span<const float> samples);
  std::size_t samples() const { return samples_; }

  /// Adds the features, and returns how much they should count among passages. Call it once, last.
  double describe(FeatureList& features);

 private:
  static constexpr std::size_t kStep = dsp::kEnvelopeStep;

  dsp::Framer steps_{kStep + 1, kStep, 1};  ///< each with the last sample of the step before
  std::size_t samples_ = 0;
  std::vector<float> powers_;
  std::vector<float> treble_powers_;  ///< of the first difference
  std::vector<float> peaks_;          ///< squared
};

}  // namespace oddnote::audio::rich
