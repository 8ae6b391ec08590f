#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::audio {

/// Decoded samples at the file's own rate, a row for each channel. Full scale is 1. Only the last block, or
/// one before a change of format, is short, so that no result depends on how the file was packed.
struct Block {
  static constexpr std::size_t kFrames = 4096;

  int rate = 0;
  int channels = 0;
  std::size_t frames = 0;
  double start = 0;  ///< seconds
  std::vector<float> samples;

  std::span<float> channel(int index) { return {samples.data() + index * kFrames, frames}; }
  std::span<const float> channel(int index) const { return {samples.data() + index * kFrames, frames}; }
  double time_of(std::size_t frame) const { return start + double(frame) / rate; }
};

}  // namespace oddnote::audio
