// Onsets, their periodicity, and the rates at which each band's loudness swings.
#include <algorithm>
#include <complex>
#include <numeric>

#include "audio/rich/passage.hpp"
#include "dsp/fft.hpp"
#include "dsp/kernels.hpp"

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
  const auto mean = dsp::moments(track).sum / track.size();
  for (float& value : track) value -= mean;
  static const std::vector<float> kFlat(kTrackSize, 1);
  track.resize(kTrackSize);
  const auto power = track_fft().power(track, kFlat);
  return {power.begin(), power.end()};
}

// The strongest period in each octave of lags, how much the correlation varies, and its deepest trough.
void add_periodicity(std::vector<float> onsets, std::vector<float>& features) {
  const std::size_t frames = onsets.size();
  const float hardly_any = 1e-4F * kTrackSize * frames;
  std::vector<float> power = swing_spectrum(std::move(onsets));
  power.resize(kTrackSize);
  std::reverse_copy(power.begin() + 1, power.begin() + kTrackSize / 2, power.begin() + kTrackSize / 2 + 1);
  const auto transform = track_fft().forward(power);
  std::array<float, kLagEdges.back()> correlation{};  // past the clip, the transform holds only rounding
  float squares = 0;
  for (std::size_t lag = 0; lag < std::min(frames, correlation.size()); ++lag) {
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
    const auto between = [&](float low, float high) {
      return dsp::moments(std::span(power).first(bin_at(high)).subspan(bin_at(low))).sum;
    };
    const float total = between(kSwingEdges.front(), kSwingEdges.back()) + 1e-6F;
    for (std::size_t k = 0; k + 1 < kSwingEdges.size(); ++k) {
      const float part = between(kSwingEdges[k], kSwingEdges[k + 1]);
      shares.push_back(std::log(part / total + 1e-4F));
    }
  }
  features.add("modulation", shares);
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
  describe_beat(rises, features);
  describe_modulation(passage, features);
}

}  // namespace oddnote::audio::rich
