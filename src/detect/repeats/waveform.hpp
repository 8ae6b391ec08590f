// Comparing short waveforms. None may be empty, and each is taken as zero beyond its ends.
#pragma once

#include <cstddef>
#include <vector>

namespace oddnote::detect {

using Wave = std::vector<float>;

/// `count` values of `wave` at `first`, `first + step` and so on, by Lanczos interpolation.
Wave resampled(const Wave& wave, double first, double step, std::size_t count);

/// Whitened, and levelled in time, so that no single click or partial can carry a correlation.
Wave flattened(const Wave& wave);

struct WavePeak {
  double lag;          ///< a[i] belongs at b[i + lag]
  double correlation;  ///< from 0 to 1, whatever the polarity
};

/// The peak of the cross-correlation near lag 0, to a sixteenth of a sample.
WavePeak best_lag(const Wave& a, const Wave& b);

}  // namespace oddnote::detect
