#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "dsp/framer.hpp"

namespace oddnote::dsp {

/// The periodic Hann window.
std::vector<float> hann_window(std::size_t size);

/// A Hann-windowed sinc that peaks at 1 on tap `size / 2`. `cutoff` is in cycles per sample.
std::vector<float> low_pass_taps(std::size_t size, double cutoff);

/// A streaming power spectrogram, equal to `abs(librosa.stft(x, n_fft=size, hop_length=hop))**2`: periodic
/// Hann windows, frame t centred on sample t * hop, zeros beyond both ends. N samples give 1 + N / hop
/// frames.
class Stft {
 public:
  /// Receives `size / 2 + 1` squared magnitudes, which last until it returns.
  using Sink = std::function<void(std::span<const float> power)>;

  /// `size` is a power of two, and `hop` at most `size`.
  Stft(std::size_t size, std::size_t hop);

  /// Gives `sink` each frame that `samples` completes. The result does not depend on the length of blocks.
  void push(std::span<const float> samples, const Sink& sink);
  /// Gives `sink` the frames that reach past the end. Call it once, last.
  void finish(const Sink& sink);

 private:
  struct Workspace;
  struct Recycler {
    void operator()(Workspace* workspace) const;
  };

  std::unique_ptr<Workspace, Recycler> workspace_;
  std::size_t hop_;
  Framer framer_;
};

}  // namespace oddnote::dsp
