#include <algorithm>
#include <array>
#include <cmath>

#include "detect/repeats/clip_alignment.hpp"
#include "detect/repeats/waveform.hpp"

namespace oddnote::detect {
namespace {

// scripts/fit/repeats.py fits these limits.
// A deep drum is nearly a sine, and its siblings correlate highly with it, so plain waveforms must be all but
// equal. Once spectrum and envelope are flattened, what is left is the noise of one recording.
constexpr double kPlainCorrelation = 0.995;
constexpr double kFlatCorrelation = 0.86;
// Drum machines that play one stored sample through different circuits reach 0.7 to 0.85, as do noisy copies.
// Only the copies also begin and end together, to within kEndsTolerance seconds.
constexpr double kFlatCorrelationWithSameEnds = 0.65;
constexpr double kEndsTolerance = 0.001;
constexpr double kDecayDifference = 0.1;  // relative
// Within kLoudRange decibels of their peaks, the levels of two copies differ by at most kLevelDifference.
constexpr double kLoudRange = 16;
constexpr double kLevelDifference = 4;

Wave expanded(const Attack& attack) {
  Wave wave(attack.samples.size());
  std::ranges::transform(attack.samples, wave.begin(),
                         [](float root) { return root * std::abs(root) / (127 * 127); });
  return wave;
}

/// Compares how the energy is spread in time, which flattening hides and a drum's decay control changes.
bool decay_alike(const Wave& a, const Wave& b) {
  const auto variance = [](const Wave& wave) {
    std::array<double, 3> moments{};
    for (std::size_t i = 0; i < wave.size(); ++i) {
      const auto time = static_cast<double>(i);
      const double energy = wave[i] * wave[i];
      moments = {moments[0] + energy, moments[1] + energy * time, moments[2] + energy * time * time};
    }
    return moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2);
  };
  return std::abs(std::log(variance(a) / variance(b))) / 2 < kDecayDifference;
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
      !follows_levels(b, a, -alignment.offset / speed, 1 / speed) || words_overrule(a, b, alignment)) {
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
  const bool all_but_equal = peak.correlation >= kPlainCorrelation;
  if (!all_but_equal) peak = best_lag(flattened(wave_a), flattened(wave_b));
  alignment.offset += peak.lag / Attack::kRate;
  alignment.similarity = peak.correlation;
  const bool same_ends =
      std::abs(alignment.offset) + std::abs(a.seconds * speed - b.seconds) < kEndsTolerance;
  const bool agree = same_ends ? peak.correlation >= kFlatCorrelationWithSameEnds
                               : peak.correlation >= kFlatCorrelation && decay_alike(wave_a, wave_b);
  if (!all_but_equal && !agree) return std::nullopt;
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
