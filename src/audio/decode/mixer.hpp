#pragma once

#include <span>
#include <vector>

#include "audio/decode/block.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Mixes channels to mono. For ordinary stereo that is their mean. A channel far quieter than the loudest
/// counts for less, and one that mirrors the first is turned over, so neither drains the mix.
class Mixer {
 public:
  /// The mix, which lasts until the next call. Samples of `block` that are not finite become zeros.
  std::span<const float> mix(Block& block);
  /// Fills in the level, the offset, the non-finite samples and how the channels compare.
  void report(Health& health) const;

 private:
  /// Sums over all the samples so far.
  struct Channel {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double with_first = 0;  ///< products with the first channel

    double mean() const { return sum / count; }
    double level() const;
  };

  void measure(Block& block);
  void replace_non_finite(Block& block, int channel);
  double correlation_with_first(const Channel& channel) const;

  std::vector<Channel> channels_;
  Events non_finite_;
  std::vector<float> weights_;
  std::vector<float> mono_;
};

}  // namespace oddnote::audio
