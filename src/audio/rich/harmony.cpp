#include "audio/rich/harmony.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/rich/passage.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr std::size_t kLowestPitchBin = 5;  // below, a bin is wider than three semitones
constexpr std::size_t kHighestPitchBin = 200;
constexpr std::size_t kPitchSteps = 72;  // to the octave
constexpr std::size_t kHarmonics = kPitchHarmonics.size();

const std::array<PitchProfile, kPitchSteps>& pitch_phasors() {
  static const auto kPhasors = [] {
    std::array<PitchProfile, kPitchSteps> phasors;
    for (std::size_t step = 0; step < kPitchSteps; ++step) {
      for (std::size_t h = 0; h < kHarmonics; ++h) {
        const double angle = 2 * std::numbers::pi * kPitchHarmonics[h] * step / kPitchSteps;
        phasors[step][h] = static_cast<float>(std::cos(angle));
        phasors[step][kHarmonics + h] = static_cast<float>(std::sin(angle));
      }
    }
    return phasors;
  }();
  return kPhasors;
}

PerHarmonic strengths_of(const PitchProfile& profile) {
  PerHarmonic strengths;
  for (std::size_t h = 0; h < kHarmonics; ++h) {
    strengths[h] = std::sqrt(profile[h] * profile[h] + profile[kHarmonics + h] * profile[kHarmonics + h]);
  }
  return strengths;
}

}  // namespace

PitchProfile pitch_profile(std::span<const float> power) {
  std::array<float, kHighestPitchBin + 8> level, ripple;
  dsp::log(power.first(level.size()), dsp::peak(power) * kFrameRange + kSilentPower, level);
  dsp::less_local_mean(level, ripple);

  // Loops without branches or calls, which compilers turn into vectors.
  std::array<float, kHighestPitchBin> margins, places, weights;
  for (std::size_t k = kLowestPitchBin; k < kHighestPitchBin; ++k)
    margins[k] = std::min(level[k] - std::max(level[k - 1], level[k + 1]), ripple[k]);
  std::array<std::size_t, kHighestPitchBin> peaks;
  std::size_t count = 0;
  for (std::size_t k = kLowestPitchBin; k < kHighestPitchBin; ++k) {
    peaks[count] = k;
    count += static_cast<std::size_t>(margins[k] > 0);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t k = peaks[i];
    const float rise = level[k] - level[k - 1];
    const float fall = level[k] - level[k + 1];
    places[i] = static_cast<int>(k) + (rise - fall) / (2 * (rise + fall));  // the top of a parabola
    weights[i] = std::sqrt(std::sqrt(power[k])) * ripple[k];
  }
  dsp::log(std::span(places).first(count), 0, std::span(places).first(count));

  const auto& phasors = pitch_phasors();
  PitchProfile profile{};
  float total = 1e-9F;
  for (std::size_t i = 0; i < count; ++i) {
    const auto step = static_cast<unsigned>(kPitchSteps * std::numbers::log2e_v<float> * places[i]);
    const PitchProfile& phasor = phasors[step % kPitchSteps];
    for (std::size_t h = 0; h < profile.size(); ++h) profile[h] += weights[i] * phasor[h];
    total += weights[i];
  }
  return mapped(profile, [&](float value) { return value / total; });
}

Intervals::Intervals(std::span<const float> weights, std::span<const PitchProfile> pitches)
    : of_chords(mean_over(weights, [&](std::size_t t) { return strengths_of(pitches[t]); })),
      of_scale(strengths_of(mean_over(weights, [&](std::size_t t) { return pitches[t]; }))) {}

}  // namespace oddnote::audio::rich
