#include "detect/repeats/waveform.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>

#include "dsp/kernels.hpp"

namespace oddnote::detect {
namespace {

constexpr std::ptrdiff_t kMostLag = 192;  // samples by which two onsets may be misjudged
constexpr std::size_t kPredictorOrder = 8;
constexpr std::size_t kEnvelopeBlock = 64;
constexpr float kEnvelopeFloor = 0.03F;  // of the loudest block: quieter ones are not raised further

constexpr int kLanczosRadius = 4;
constexpr int kLanczosPhases = 32;
using LanczosTable = std::array<std::array<float, 2 * kLanczosRadius>, kLanczosPhases>;

LanczosTable make_lanczos_table() {
  const auto sinc = [](double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  };
  LanczosTable table{};
  for (int phase = 0; phase < kLanczosPhases; ++phase) {
    for (int tap = 0; tap < 2 * kLanczosRadius; ++tap) {
      const double x = tap + 1 - kLanczosRadius - static_cast<double>(phase) / kLanczosPhases;
      table[phase][tap] = static_cast<float>(sinc(x) * sinc(x / kLanczosRadius));
    }
  }
  return table;
}

/// The sum of a[i] * b[i + lag].
float lagged_dot(std::span<const float> a, std::span<const float> b, std::ptrdiff_t lag) {
  if (lag < 0) return lagged_dot(b, a, -lag);
  const std::ptrdiff_t count = std::min(std::ssize(a), std::ssize(b) - lag);
  return count > 0 ? dsp::dot(a.first(count), b.subspan(lag, count)) : 0;
}

/// The error of linear prediction (Levinson-Durbin). It undoes an equaliser, phase and all.
Wave whitened(const Wave& wave) {
  std::array<double, kPredictorOrder + 1> lags{};
  for (std::size_t k = 0; k < lags.size(); ++k)
    lags[k] = lagged_dot(wave, wave, static_cast<std::ptrdiff_t>(k));
  std::array<double, kPredictorOrder + 1> filter{1};
  double error = lags[0] * 1.001 + 1e-9;  // leaves alone what lies 30 dB down
  for (std::size_t order = 1; order <= kPredictorOrder; ++order) {
    double reflection = 0;
    for (std::size_t k = 0; k < order; ++k) reflection -= filter[k] * lags[order - k] / error;
    const auto previous = filter;
    for (std::size_t k = 1; k <= order; ++k) filter[k] += reflection * previous[order - k];
    error *= 1 - reflection * reflection;
  }
  Wave result(wave.size());
  for (std::size_t k = 0; k < filter.size(); ++k) {
    const auto weight = static_cast<float>(filter[k]);
    for (std::size_t i = k; i < wave.size(); ++i) result[i] += weight * wave[i - k];
  }
  return result;
}

}  // namespace

Wave resampled(const Wave& wave, double first, double step, std::size_t count) {
  static const LanczosTable table = make_lanczos_table();
  Wave result(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::ptrdiff_t place = std::lrint((first + step * static_cast<double>(i)) * kLanczosPhases);
    const std::ptrdiff_t phase = place & (kLanczosPhases - 1);
    const std::ptrdiff_t origin = (place - phase) / kLanczosPhases + 1 - kLanczosRadius;
    const std::ptrdiff_t end = std::min<std::ptrdiff_t>(2 * kLanczosRadius, std::ssize(wave) - origin);
    if (origin >= 0 && end == 2 * kLanczosRadius) {  // four sums side by side, which make one vector
      std::array<float, 4> sums{};
      for (std::ptrdiff_t tap = 0; tap < 2 * kLanczosRadius; tap += 4) {
        for (std::ptrdiff_t k = 0; k < 4; ++k) sums[k] += table[phase][tap + k] * wave[origin + tap + k];
      }
      result[i] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
      continue;
    }
    for (std::ptrdiff_t tap = std::max<std::ptrdiff_t>(0, -origin); tap < end; ++tap) {
      result[i] += table[phase][tap] * wave[origin + tap];
    }
  }
  return result;
}

Wave flattened(const Wave& wave) {
  Wave result = whitened(wave);
  const auto block = [&](std::size_t begin) {
    return std::span(result).subspan(begin, std::min(kEnvelopeBlock, result.size() - begin));
  };
  std::vector<float> norms;
  for (std::size_t i = 0; i < result.size(); i += kEnvelopeBlock) {
    norms.push_back(std::sqrt(dsp::dot(block(i), block(i))));
  }
  const float floor = kEnvelopeFloor * std::ranges::max(norms) + 1e-9F;
  for (std::size_t i = 0; i < norms.size(); ++i) {
    for (float& sample : block(i * kEnvelopeBlock)) sample /= norms[i] + floor;
  }
  return result;
}

WavePeak best_lag(const Wave& a, const Wave& b) {
  Wave sums;
  for (std::ptrdiff_t lag = -kMostLag; lag <= kMostLag; ++lag) sums.push_back(lagged_dot(a, b, lag));
  WavePeak peak{0, 0};
  const auto search = [&](double first, double step, std::size_t count) {
    const Wave values = resampled(sums, first + kMostLag, step, count);
    const auto best = std::ranges::max_element(values, {}, [](float sum) { return std::abs(sum); });
    peak = {first + step * static_cast<double>(best - values.begin()), std::abs(*best)};
  };
  search(-kMostLag, 0.5, 4 * kMostLag);
  search(peak.lag - 0.5, 1.0 / 16, 16);
  const double norm = std::sqrt(static_cast<double>(dsp::dot(a, a)) * dsp::dot(b, b)) + 1e-12;
  return {peak.lag, std::min(1.0, peak.correlation / norm)};
}

}  // namespace oddnote::detect
