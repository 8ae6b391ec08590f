#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/analyser.hpp"
#include "core/fingerprint.hpp"

namespace oddnote::audio {

/// Takes the fingerprint by which repeats are found.
///
/// As in Haitsma and Kalker's scheme, a bit is the sign of a difference over both time and frequency, which
/// gain cannot change and equalisers hardly do. The bands are wide enough to keep most bits through a speed
/// change of a few per cent, and end at 3.6 kHz, so that a copy sampled at 8 kHz has them all.
class Fingerprinter : public Analyser {
 public:
  void push_samples(std::span<const float> samples) override;
  void push_frame(std::span<const float> power) override;
  /// Call it once, last.
  Fingerprint finish();

 private:
  static constexpr int kReach = 9;  ///< frames on each side of its centre that a word depends on

  using Coarse = std::array<float, Fingerprint::kCoarseBits + 1>;
  using Fine = std::array<float, 32 - Fingerprint::kCoarseBits + 1>;
  struct Bands {
    Coarse coarse;
    Fine fine;
    std::array<float, 1> total;
  };

  void push_bands(const Bands& bands);
  void add_word();
  /// The Hann-weighted mean of the frames within `radius` of the one `shift` after the word's centre.
  template <int radius, class Array>
  Array smoothed(Array Bands::*field, int shift) const;

  Fingerprint result_;
  std::array<Bands, 16> recent_{};  ///< a ring
  /// Rings of what the last words saw ahead of them, which later ones see behind.
  std::array<Coarse, 4> coarse_{};
  std::array<Fine, 2> fine_{};
  std::size_t frames_ = 0;
  std::size_t sample_count_ = 0;
  bool audible_ = false;
  float peak_ = 0;
  std::size_t sound_start_ = 0;  ///< the number of the first of `sound_`
  std::vector<float> sound_;     ///< what follows the leading silence, for as long as it may prove brief
  float late_peak_ = 0;          ///< of what follows that
};

}  // namespace oddnote::audio
