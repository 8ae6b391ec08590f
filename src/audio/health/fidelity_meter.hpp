#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "audio/decode/block.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Measures the bandwidth and the bit depth that a clip really uses, on a sample of its blocks.
class FidelityMeter {
 public:
  void push(const Block& block, std::span<const float> mono);
  /// Fills in all but the channels and the pan.
  void report(Fidelity& fidelity) const;

 private:
  static constexpr std::size_t kSize = 1024;

  void add_frame(std::span<const float> samples);
  double hertz_of(std::size_t bins) const;
  /// The highest frequency that stands above the noise of this many bits.
  double highest_sound(int bits) const;

  int rate_ = 0;  ///< that of the first block; blocks at another rate are passed over
  std::size_t blocks_ = 0;
  std::size_t frames_ = 0;
  std::array<float, kSize / 2 + 1> spectrum_{};  ///< summed over frames
  std::uint32_t used_bits_ = 0;                  ///< of the samples as 24-bit integers
};

}  // namespace oddnote::audio
