// Chromagrams, from sound and from tables.
#pragma once

#include <span>
#include <vector>

#include "audio/partials.hpp"
#include "core/chromagram.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::audio {

/// Gathers the chroma of the treble and of the bass, which follow the tune and the roots of the chords.
class ChromaRegisters {
 public:
  /// The next power spectrum of `kPitchFrameSize` samples.
  void add_frame(std::span<const float> power);
  /// `step` is the time from one frame to the next, in seconds. Silence gives no frames.
  Chromagram finish(const Tuning& tuning, double step) const;

 private:
  std::vector<PitchBins> treble_;
  std::vector<PitchBins> bass_;
};

/// Throws `Error` unless there are 12 columns of finite numbers, and no times or an ascending one for each
/// row.
void check_chroma(const Matrix& frames_by_12, std::span<const float> seconds);

/// A user's chroma, on any scale, which stands for both registers. Without `seconds`, which holds the start
/// of each row, a row counts as a beat and becomes one frame. Throws `Error` as `check_chroma` does, and for
/// times beyond a day.
Chromagram chromagram_from_chroma(const Matrix& frames_by_12, std::span<const float> seconds);

/// How long a row of such a table lasts. The last is taken to be as long as the one before it.
double row_seconds(std::span<const float> seconds, std::size_t row);

}  // namespace oddnote::audio
