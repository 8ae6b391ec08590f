#pragma once

#include "detect/repeats/waveform.hpp"

namespace oddnote::detect {

/// Sample i of one waveform, a, belongs at sample `offset + speed * i` of another, b.
struct SampleLine {
  double offset = 0;
  double speed = 1;

  double at(double i) const { return offset + speed * i; }
};

/// How many samples a guess may be off.
inline constexpr std::ptrdiff_t kLagDoubt = 2048;

struct SampleAlignment {
  SampleLine line;
  /// The shift of the line, by 12 ms or more, at which the waveforms agree next best: for a held note, a
  /// whole number of its periods.
  double second_shift = 0;
  double score = 0;  ///< the mean correlation along the line
};

/// Makes a guess exact by generalised cross-correlation (after Knapp and Carter) at a few loud places. The
/// true speed may be `speed_doubt` from that of the guess; it comes out as exactly 1 unless another fits
/// clearly better. If the waveforms are unrelated, the result is some line near the guess.
SampleAlignment align_samples(const Wave& a, const Wave& b, SampleLine guess, double speed_doubt);

/// `count` samples of b, as they fall on those of a from `first` on. At a speed of 1 they are only moved, by
/// a whole number of samples.
Wave along_line(const Wave& b, SampleLine line, std::ptrdiff_t first, std::size_t count);

}  // namespace oddnote::detect
