#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/analyser.hpp"
#include "dsp/stft.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote::audio {

/// Hears the major and minor chords of a recording: beats, then the chroma of each beat at the recording's
/// own tuning, then `chords_from_chroma`. It holds 3 kB for each second of sound.
class ChordTracker : public Analyser {
 public:
  static constexpr std::size_t kPitchBins = 36;  ///< to the octave, so that the tuning can be settled last
  using Pitches = std::array<float, kPitchBins>;

  ChordTracker();

  void push_samples(std::span<const float> samples) override;
  void push_frame(std::span<const float> power) override;
  /// Places and durations are in seconds. Silence has no chords. Call it once, last.
  Sequence finish();

 private:
  void add_pitches(std::span<const float> power);

  dsp::Stft stft_;
  std::vector<Pitches> pitches_;  ///< for each frame of `stft_`, from C
  std::complex<double> tuning_;   ///< the partials' distances from equal temperament, a semitone to the turn
  std::vector<float> last_bands_;
  std::vector<float> onsets_;  ///< for each frame of the shared spectrogram
};

}  // namespace oddnote::audio
