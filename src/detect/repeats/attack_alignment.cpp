#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <span>
#include <vector>

#include "detect/repeats/clip_alignment.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect {
namespace {

using Wave = std::vector<float>;

// A deep drum is nearly a sine, and its siblings correlate highly with it, so plain waveforms must be all but
// equal. Once spectrum and envelope are flattened, what is left is the noise of one recording.
constexpr double kPlainCorrelation = 0.995;
constexpr double kFlatCorrelation = 0.86;
// Drum machines that play one stored sample through different circuits reach 0.7 to 0.85, as do noisy copies.
// Only the copies also begin and end together, to within kEndsTolerance seconds.
constexpr double kFlatCorrelationWithSameEnds = 0.65;
constexpr double kEndsTolerance = 0.001;
constexpr std::ptrdiff_t kMostLag = 192;  // samples by which two onsets may be misjudged
constexpr std::size_t kPredictorOrder = 8;
constexpr std::size_t kEnvelopeBlock = 64;
constexpr float kEnvelopeFloor = 0.03F;  // of the loudest block: quieter ones are not raised further
// Within kLoudRange decibels of their peaks, the levels of two copies differ by at most kLevelDifference.
constexpr double kLoudRange = 16;
constexpr double kLevelDifference = 4;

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

/// `count` values of `wave`, which is zero beyond its ends, at `first`, `first + step` and so on.
Wave resampled(const Wave& wave, double first, double step, std::size_t count) {
  static const LanczosTable table = make_lanczos_table();
  Wave result(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::ptrdiff_t place = std::lrint((first + step * static_cast<double>(i)) * kLanczosPhases);
    const std::ptrdiff_t phase = place & (kLanczosPhases - 1);
    const std::ptrdiff_t origin = (place - phase) / kLanczosPhases + 1 - kLanczosRadius;
    const std::ptrdiff_t end = std::min<std::ptrdiff_t>(2 * kLanczosRadius, std::ssize(wave) - origin);
    for (std::ptrdiff_t tap = std::max<std::ptrdiff_t>(0, -origin); tap < end; ++tap) {
      result[i] += table[phase][tap] * wave[origin + tap];
    }
  }
  return result;
}

Wave expanded(const Attack& attack) {
  Wave wave(attack.samples.size());
  std::ranges::transform(attack.samples, wave.begin(),
                         [](float root) { return root * std::abs(root) / 16129; });
  return wave;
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

/// Whitened, and levelled in time, so that no single click or partial can carry a correlation.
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

struct WavePeak {
  double lag;          ///< a[i] belongs at b[i + lag]
  double correlation;  ///< from 0 to 1, whatever the polarity
};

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

/// Decibels at a second. Beyond its ends a clip fades as fast as the smoothing of levels allows.
double level_at(const Fingerprint& clip, double second) {
  constexpr double kFade = 3;  // decibels at a distance of one word
  const double place = second / Fingerprint::kStep;
  const double inside = std::clamp(place, 0.0, static_cast<double>(clip.levels.size() - 1));
  const auto word = static_cast<std::size_t>(inside);
  const double next = clip.levels[std::min(word + 1, clip.levels.size() - 1)];
  return std::lerp(clip.levels[word], next, inside - static_cast<double>(word)) -
         kFade * (place - inside) * (place - inside);
}

/// Whether b follows the levels of a wherever a is loud.
bool follows_levels(const Fingerprint& a, const Fingerprint& b, double offset, double speed) {
  const double peak_a = std::ranges::max(a.levels);
  const double peak_b = std::ranges::max(b.levels);
  for (std::size_t word = 0; word < a.levels.size(); ++word) {
    const double level = a.levels[word] - peak_a;
    const double second = static_cast<double>(word) * Fingerprint::kStep;
    // The quieter a word, the more a small shift in time changes its level.
    if (level > -kLoudRange && level_at(b, offset + speed * second) - peak_b <
                                   level * (1 + 1 / kLevelDifference) - kLevelDifference) {
      return false;
    }
  }
  return true;
}

std::optional<ClipAlignment> align_attacks_at(const Fingerprint& a, const Fingerprint& b, double speed) {
  ClipAlignment alignment{b.attack.start - speed * a.attack.start, speed};
  if (!follows_levels(a, b, alignment.offset, speed) ||
      !follows_levels(b, a, -alignment.offset / speed, 1 / speed) || words_conflict(a, b, alignment)) {
    return std::nullopt;
  }
  Wave wave_a = expanded(a.attack);
  Wave wave_b = expanded(b.attack);
  if (speed != 1) {
    const auto count = static_cast<std::size_t>(std::ceil(static_cast<double>(wave_a.size()) * speed));
    wave_a = resampled(wave_a, 0, 1 / speed, std::min(count, Attack::kSize));
    if (a.attack.samples.size() == Attack::kSize) wave_b.resize(std::min(wave_b.size(), count));
  }
  WavePeak peak = best_lag(wave_a, wave_b);
  if (peak.correlation < kPlainCorrelation) peak = best_lag(flattened(wave_a), flattened(wave_b));
  alignment.offset += peak.lag / Attack::kRate;
  alignment.similarity = peak.correlation;
  const double slip = std::abs(alignment.offset) + std::abs(a.seconds * speed - b.seconds);
  if (peak.correlation < (slip < kEndsTolerance ? kFlatCorrelationWithSameEnds : kFlatCorrelation)) {
    return std::nullopt;
  }
  return alignment;
}

}  // namespace

std::optional<ClipAlignment> align_attacks(const Fingerprint& a, const Fingerprint& b) {
  if (a.attack.samples.empty() || b.attack.samples.empty()) return std::nullopt;
  if (const std::optional<ClipAlignment> alignment = align_attacks_at(a, b, 1)) return alignment;
  // Waveforms line up only at the exact speed, and the lengths give it.
  const double speed = b.seconds / a.seconds;
  if (speed == 1 || std::abs(speed - 1) > kMostSpeedChange) return std::nullopt;
  return align_attacks_at(a, b, speed);
}

}  // namespace oddnote::detect
