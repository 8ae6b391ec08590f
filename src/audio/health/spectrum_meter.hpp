#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "audio/analyser.hpp"
#include "core/health.hpp"

namespace oddnote::audio {

/// Measures from the shared spectrogram how like noise a clip is, and how high its sound reaches.
class SpectrumMeter {
 public:
  void push(std::span<const float> power);
  /// Fills in the structure, colour and bandwidth. `rate` is the file's own, and `health.level` must be set.
  void finish(int rate, Health& health);

 private:
  static constexpr std::size_t kFirstBin = 2;  ///< below it is only the offset
  static constexpr std::size_t kBandBins = 32;
  static constexpr std::size_t kBands = 14;  ///< up to 9.7 kHz, where resampling starts to cut
  using Bands = std::array<float, kBands>;

  void settle();
  double band_structure(std::size_t band, std::span<const double> spectrum) const;

  std::size_t frames_ = 0;
  std::array<double, kBins> spectrum_{};  ///< summed over frames
  std::array<float, kBins> recent_{};     ///< what is still to be added to that
  std::array<Bands, 2> held_{};           ///< the last two frames, which may reach past the end
  std::array<double, kBands> sums_{};
  std::array<double, kBands> squares_{};
};

}  // namespace oddnote::audio
