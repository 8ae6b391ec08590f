#pragma once

#include <cstddef>
#include <vector>

#include "align/multiple/profile.hpp"

namespace oddnote::align {

/// Symbols are spread over this many signals. Melodies and chords get one each; in a larger alphabet, symbols
/// that share a signal count as equal, which only overstates the correlation.
inline constexpr std::size_t kCorrelationChannels = 32;

/// For each lag, the expected number of matches when column i of `first` stands against column i + lag of
/// `second`, by FFT. The lags run from 1 - `first.width()` to `second.width()` - 1. Neither may be empty.
std::vector<float> correlate(const Profile& first, const Profile& second);

}  // namespace oddnote::align
