// Onsets, their periodicity, and the rates at which each band's loudness swings.
#include <algorithm>
#include <complex>
#include <numeric>

#include "audio/rich/passage.hpp"
#include "dsp/fft.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr std::size_t kTrackSize = 2048;  // a passage and the longest lag, so that no lag wraps round
constexpr float kFrameRate = static_cast<float>(kRate) / kHop;
constexpr std::array<float, 8> kSwingEdges = {0.1F, 0.5F, 1, 2, 4, 8, 14, kFrameRate / 2};  // Hz
constexpr std::array<std::size_t, 7> kLagEdges = {4, 11, 22, 43, 86, 172, 345};  // frames: 0.1 to 8 s
constexpr std::size_t kSwingBands = kBands / 2;
static_assert(kPassageFrames + kLagEdges.back() <= kTrackSize);

dsp::RealFft& track_fft() {
  thread_local dsp::RealFft fft(kTrackSize);
  return fft;
}

// The power spectrum of `track` less its mean.
std::vector<float> swing_spectrum(std::vector<float> track) {
  const auto mean = static_cast<float>(std::accumulate(track.begin(), track.end(), 0.0) / track.size());
  for (float& value : track) value -= mean;
  std::vector<float> power;
  power.reserve(kTrackSize);
  for (const auto bin : track_fft().forward(track))
    power.push_back(bin.real() * bin.real() + bin.imag() * bin.imag());
  return power;
}

// The strongest period in each octave of lags, how much the correlation varies, and its deepest trough.
void add_periodicity(std::vector<float> onsets, std::vector<float>& features) {
  const float hardly_any = 1e-4F * kTrackSize * onsets.size();
  std::vector<float> power = swing_spectrum(std::move(onsets));
  for (std::size_t k = kTrackSize / 2 - 1; k > 0; --k) power.push_back(power[k]);
  const auto transform = track_fft().forward(power);
  std::array<float, kLagEdges.back()> correlation;
  float squares = 0;
  for (std::size_t lag = 0; lag < correlation.size(); ++lag) {
    correlation[lag] = transform[lag].real() / (transform[0].real() + hardly_any);
    if (lag >= 2 * kLagEdges[0]) squares += correlation[lag] * correlation[lag];
  }
  for (std::size_t k = 0; k + 1 < kLagEdges.size(); ++k) {
    features.push_back(
        *std::max_element(correlation.begin() + kLagEdges[k], correlation.begin() + kLagEdges[k + 1]));
  }
  features.push_back(std::sqrt(squares / correlation.size()));
  features.push_back(*std::min_element(correlation.begin() + 2, correlation.begin() + kLagEdges[3]));
}

void describe_beat(const std::vector<PerBand>& rises, FeatureList& features) {
  constexpr std::array<std::array<std::size_t, 2>, 4> kRegisters = {
      {{0, 1}, {1, 4}, {4, kBands}, {0, kBands}}};
  std::vector<float> values;
  for (const auto& [low, high] : kRegisters) {
    std::vector<float> onsets(rises.size());
    for (std::size_t t = 0; t < rises.size(); ++t) {
      onsets[t] = std::accumulate(rises[t].begin() + low, rises[t].begin() + high, 0.0F) / (high - low);
    }
    add_periodicity(std::move(onsets), values);
  }
  features.add("beat", values);
}

void describe_modulation(const Passage& passage, FeatureList& features) {
  const auto bin_at = [](float hertz) {
    return static_cast<std::ptrdiff_t>(hertz / kFrameRate * kTrackSize);
  };
  std::vector<float> shares;
  for (std::size_t band = 0; band < kSwingBands; ++band) {
    std::vector<float> loudness(passage.frames.size());
    for (std::size_t t = 0; t < loudness.size(); ++t) {
      loudness[t] = std::sqrt(std::sqrt(pooled<kSwingBands>(passage.band_powers[t])[band]));
    }
    const std::vector<float> power = swing_spectrum(std::move(loudness));
    const float total = std::accumulate(power.begin() + bin_at(kSwingEdges[0]), power.end(), 1e-6F);
    for (std::size_t k = 0; k + 1 < kSwingEdges.size(); ++k) {
      const float part = std::accumulate(power.begin() + bin_at(kSwingEdges[k]),
                                         power.begin() + bin_at(kSwingEdges[k + 1]), 0.0F);
      shares.push_back(std::log(part / total + 1e-4F));
    }
  }
  features.add("modulation", shares);
}

// How the spectrum at onsets differs from that at other times.
PerBand onset_colour(const Passage& passage, const std::vector<PerBand>& rises) {
  std::vector<float> weights = passage.weights;
  float total = 0;
  for (std::size_t t = 0; t < weights.size(); ++t) {
    const float onset = pooled<1>(rises[t])[0];
    total += weights[t] *= onset * onset + 1e-4F;
  }
  for (std::size_t t = 0; t < weights.size(); ++t) weights[t] = weights[t] / total - passage.weights[t];
  return mean_over(weights, [&](std::size_t t) { return passage.band_levels[t]; });
}

}  // namespace

void describe_rhythm(const Passage& passage, FeatureList& features) {
  std::vector<PerBand> rises(passage.frames.size());
  std::vector<PerBand> falls(passage.frames.size());
  for (std::size_t t = 1; t < rises.size(); ++t) {
    PerMel change;
    for (std::size_t m = 0; m < kMels; ++m) change[m] = passage.levels[t][m] - passage.levels[t - 1][m];
    rises[t] = pooled<kBands>(mapped(change, [](float step) { return (std::abs(step) + step) / 2; }));
    falls[t] = pooled<kBands>(mapped(change, [](float step) { return (std::abs(step) - step) / 2; }));
  }
  const Moments rising(passage.weights, [&](std::size_t t) { return rises[t]; });
  const Moments falling(passage.weights, [&](std::size_t t) { return falls[t]; });
  PerBand sharpness;
  for (std::size_t b = 0; b < kBands; ++b) {
    sharpness[b] = std::log((rising.deviation[b] + 0.01F) / (falling.deviation[b] + 0.01F));
  }
  features.add("onset_strength", rising.mean);
  features.add("onset_sharpness", sharpness);
  features.add("onset_colour", onset_colour(passage, rises));
  describe_beat(rises, features);
  describe_modulation(passage, features);
}

}  // namespace oddnote::audio::rich
