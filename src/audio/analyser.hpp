#pragma once

#include <cstddef>
#include <span>

namespace oddnote::audio {

/// Every analysis hears a clip as mono at this rate.
inline constexpr int kRate = 22050;
/// The spectrogram that analyses share: periodic Hann windows, frame t centred on sample t * kHop.
inline constexpr std::size_t kFrameSize = 1024;
inline constexpr std::size_t kHop = 512;
inline constexpr std::size_t kBins = kFrameSize / 2 + 1;

/// Listens to the one decoding pass over a clip. Each kind adds a `finish()` that returns its result.
class Analyser {
 public:
  virtual ~Analyser() = default;

  /// The next block of mono samples at `kRate`, of any length. Full scale is 1, and the mixer lets nothing
  /// far beyond 32,768 through.
  virtual void push_samples(std::span<const float> /*samples*/) {}
  /// The next frame of the shared spectrogram: `kBins` squared magnitudes, not normalised.
  virtual void push_frame(std::span<const float> /*power*/) {}
};

}  // namespace oddnote::audio
