#pragma once

#include <complex>
#include <span>
#include <vector>

#include "audio/analyser.hpp"
#include "audio/chroma.hpp"
#include "dsp/stft.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote::audio {

/// Hears the major and minor chords of a recording: beats, then the chroma of each beat at the recording's
/// own tuning, then `chords_from_chroma`. The same spectra give its chromagram. It holds 6 kB for each second
/// of sound.
class ChordTracker : public Analyser {
 public:
  ChordTracker();

  void push_samples(std::span<const float> samples) override;
  void push_frame(std::span<const float> power) override;
  /// Places and durations are in seconds. Silence has no chords. Call it once, last.
  Sequence finish();
  /// Call it after `finish`.
  Chromagram chromagram() const;

 private:
  void add_pitches(std::span<const float> power);
  Tuning tuning() const;

  dsp::Stft stft_;
  ChromaRegisters registers_;
  std::vector<PitchBins> pitches_;  ///< for each frame of `stft_`
  std::complex<double> tuning_;  ///< the partials' distances from equal temperament, a semitone to the turn
  std::vector<float> last_bands_;
  std::vector<float> onsets_;  ///< for each frame of the shared spectrogram
};

}  // namespace oddnote::audio
