#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/analyser.hpp"
#include "audio/rich/feature_list.hpp"

namespace oddnote::audio::rich {

/// The fine structure of the spectrum in seven octaves: peaks against noise, and how the partials move.
/// "Ripple" is the log spectrum less its local mean: the partials without the timbre.
class Texture {
 public:
  /// Takes every frame, in order.
  void push(std::span<const float> power);
  /// Adds the features of the frames since the last call, which have these weights.
  void describe(std::span<const float> weights, FeatureList& features);

 private:
  static constexpr std::size_t kOctaves = 7;  // up to 180, 360, 700, 1,400, 2,800, 5,500 and 10,000 Hz
  /// In bins. The last is where resampling starts to dull the sound.
  static constexpr std::array<std::size_t, kOctaves + 1> kEdges = {1, 9, 17, 33, 65, 129, 257, 465};
  using PerOctave = std::array<float, kOctaves>;
  using Spectrum = std::array<float, kEdges.back() + 7>;  // room for the local mean, in whole vectors

  /// Of one frame. It stands for the frames after it that are not measured.
  struct Measures {
    std::size_t frame = 0;  ///< counted from the start of the passage
    PerOctave tonality;     ///< the log of the arithmetic over the geometric mean
    PerOctave crest;        ///< the log of the peak over the mean
    PerOctave valley;       ///< the log of the geometric mean over the least
    PerOctave ripple;       ///< the log of its mean square
    PerOctave steadiness;   ///< the ripple's correlation with that of the frame before
    PerOctave persistence;  ///< and with that of two frames before
    PerOctave glide;        ///< how far the partials have slid since then, as in vibrato and speech
  };
  struct Ripple {
    Spectrum values{};
    PerOctave squares{};
  };

  static void measure_contrast(std::span<const float> power, const Spectrum& level, float floor,
                               Measures& out);
  void compare_ripples(std::size_t frame, Measures& out) const;

  std::size_t frames_ = 0;
  std::size_t passage_start_ = 0;
  std::array<Ripple, 3> ripples_;  ///< of the last frames, by their number modulo 3
  std::vector<Measures> measures_;
};

}  // namespace oddnote::audio::rich
