// The spectral envelope: its mean, how it varies, and which of its parts vary together.
#include <algorithm>
#include <cassert>
#include <numbers>

#include "audio/rich/passage.hpp"
#include "dsp/runs.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr std::size_t kCepstra = 20;
constexpr std::size_t kCorrelatedCepstra = 7;
using Cepstrum = std::array<float, kCepstra>;

Cepstrum cepstrum_of(const PerMel& levels) {
  static const auto kCosines = [] {
    std::array<float, kCepstra * kMels> rows;
    for (std::size_t c = 0; c < kCepstra; ++c) {
      for (std::size_t m = 0; m < kMels; ++m) {
        rows[c * kMels + m] =
            static_cast<float>(std::cos(std::numbers::pi * c * (m + 0.5) / kMels) / std::sqrt(kMels / 2));
      }
    }
    return rows;
  }();
  Cepstrum cepstrum;
  dsp::strided_dots(kCosines, levels, kMels, cepstrum);
  return cepstrum;
}

// The correlations of each of the first `count` tracks with the one `gap` further, for each of `gaps`.
template <class Array>
std::vector<float> correlations(const Passage& passage, const std::vector<Array>& track,
                                const Moments<Array>& moments, std::size_t count,
                                std::initializer_list<std::size_t> gaps) {
  constexpr std::size_t kRow = 8;  // a whole number of vectors
  assert(count <= kRow);
  std::array<std::array<float, kRow>, kRow - 1> products{};
  for (std::size_t t = 0; t < track.size(); ++t) {
    const Array values = moments.standard(track[t]);
    for (std::size_t a = 0; a < products.size(); ++a) {
      for (std::size_t b = 0; b < kRow; ++b) products[a][b] += passage.weights[t] * values[a] * values[b];
    }
  }
  std::vector<float> picked;
  for (const std::size_t gap : gaps) {
    for (std::size_t a = 0; a + gap < count; ++a) picked.push_back(products[a][a + gap]);
  }
  return picked;
}

void describe_cepstra(const Passage& passage, FeatureList& features) {
  std::vector<Cepstrum> cepstra(passage.levels.size());
  std::ranges::transform(passage.levels, cepstra.begin(), cepstrum_of);
  const Moments moments(passage.weights, [&](std::size_t t) { return cepstra[t]; });
  features.add("mfcc", moments.mean);
  features.add("mfcc_sd", moments.deviation);
  features.add("mfcc_correlation",
               correlations(passage, cepstra, moments, kCorrelatedCepstra, {1, 2, 3, 4, 5, 6}));
}

void describe_spectrum(const Passage& passage, FeatureList& features) {
  const std::vector<float> evenly(passage.frames.size(), 1);
  const auto spectrum =
      pooled<kMels / 2>(mean_over(evenly, [&](std::size_t t) { return passage.frames[t].mel; }));
  const float total = pooled<1>(spectrum)[0] + 1e-20F;
  features.add("spectrum", mapped(spectrum, [&](float power) { return std::log(power / total + 1e-7F); }));

  PerBand peaks{};
  for (const PerBand& powers : passage.band_powers) {
    for (std::size_t b = 0; b < kBands; ++b) peaks[b] = std::max(peaks[b], powers[b]);
  }
  PerBand lengths = mean_over(evenly, [&](std::size_t t) { return passage.band_powers[t]; });
  for (std::size_t b = 0; b < kBands; ++b) lengths[b] = std::log(lengths[b] / peaks[b]);
  features.add("band_peak", mapped(peaks, [](float peak) { return std::log(peak); }));
  features.add("band_length", lengths);
}

void describe_bands(const Passage& passage, FeatureList& features) {
  const Moments moments(passage.weights, [&](std::size_t t) { return passage.band_levels[t]; });
  features.add("band_skew", mean_over(passage.weights, [&](std::size_t t) {
                 return mapped(moments.standard(passage.band_levels[t]), [](float z) { return z * z * z; });
               }));
  features.add("band_correlation", correlations(passage, passage.band_levels, moments, kBands, {1, 3, 6}));
}

}  // namespace

void describe_timbre(const Passage& passage, FeatureList& features) {
  describe_cepstra(passage, features);
  describe_spectrum(passage, features);
  describe_bands(passage, features);
}

}  // namespace oddnote::audio::rich
