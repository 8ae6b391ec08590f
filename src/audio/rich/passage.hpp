// Turns the frames of one passage into features.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "audio/rich/feature_list.hpp"
#include "audio/rich/frames.hpp"
#include "audio/rich/texture.hpp"

namespace oddnote::audio::rich {

inline constexpr std::size_t kPassageFrames = 1536;
inline constexpr std::size_t kBands = 8;  // of six mel filters each

using PerMel = std::array<float, kMels>;
using PerBand = std::array<float, kBands>;

/// Adds the features of 1 to `kPassageFrames` frames. Returns how much they should count among passages.
double describe_frames(std::span<const Frame> frames, Texture& texture, FeatureList& features);

/// What the parts below share. All but `frames` is relative to the loudest moment, so gain has no effect.
struct Passage {
  std::span<const Frame> frames;
  std::vector<float> weights;        ///< by `Loudness`
  std::vector<PerMel> levels;        ///< the log of each filter's power
  std::vector<PerBand> band_powers;  ///< above 0
  std::vector<PerBand> band_levels;  ///< their logs
};

/// Weights for frames of these positive energies. They sum to 1, and are 0 in silence.
struct Loudness {
  explicit Loudness(std::span<const float> energies);

  std::vector<float> weights;
  double total = 0;  ///< their sum before it was made 1
};

void describe_timbre(const Passage& passage, FeatureList& features);
void describe_rhythm(const Passage& passage, FeatureList& features);

/// The array of `change(value)` for each of `values`.
template <std::size_t N, class Change>
std::array<float, N> mapped(std::array<float, N> values, Change change) {
  for (float& value : values) value = change(value);
  return values;
}

/// The weighted mean of the arrays `track(t)`.
template <class Track>
auto mean_over(std::span<const float> weights, Track track) {
  decltype(track(0)) mean{};
  for (std::size_t t = 0; t < weights.size(); ++t) {
    const auto values = track(t);
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += weights[t] * values[k];
  }
  return mean;
}

/// The mean of each run of `N / Count` values.
template <std::size_t Count, std::size_t N>
std::array<float, Count> pooled(const std::array<float, N>& values) {
  std::array<float, Count> means{};
  for (std::size_t k = 0; k < Count; ++k) {
    for (std::size_t j = 0; j < N / Count; ++j) means[k] += values[k * (N / Count) + j];
    means[k] *= static_cast<float>(Count) / N;
  }
  return means;
}

/// The weighted mean and deviation of the arrays `track(t)`.
template <class Array>
struct Moments {
  Array mean;
  Array deviation;

  template <class Track>
  Moments(std::span<const float> weights, Track track) : mean(mean_over(weights, track)) {
    deviation = mean_over(weights, [&](std::size_t t) {
      Array values = track(t);
      for (std::size_t k = 0; k < values.size(); ++k)
        values[k] = (values[k] - mean[k]) * (values[k] - mean[k]);
      return values;
    });
    for (float& value : deviation) value = std::sqrt(value);
  }

  /// In deviations from the mean. A track that hardly moves gives values near 0, not magnified rounding.
  Array standard(Array values) const {
    for (std::size_t k = 0; k < values.size(); ++k)
      values[k] = (values[k] - mean[k]) / (deviation[k] + 0.01F);
    return values;
  }
};

template <class Track>
Moments(std::span<const float>, Track track) -> Moments<decltype(track(0))>;

}  // namespace oddnote::audio::rich
