#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/rich/feature_list.hpp"

namespace oddnote::audio::rich {

/// The loudness of one passage in steps of 2.9 ms: attacks, decays and grain that the spectrogram blurs.
class Envelope {
 public:
  void push(std::span<const float> samples);
  std::size_t samples() const { return powers_.size() * kStep + filled_; }

  /// Adds the features, and returns how much they should count among passages. Call it once, last.
  double describe(FeatureList& features);

 private:
  static constexpr std::size_t kStep = 64;
  void close_step();

  std::array<float, kStep + 1> step_{};  ///< after the last sample of the step before
  std::size_t filled_ = 0;
  std::vector<float> powers_;
  std::vector<float> treble_powers_;  ///< of the first difference
  std::vector<float> peaks_;          ///< squared
};

}  // namespace oddnote::audio::rich
