// Harmony, as Fourier coefficients of the pitch-class profile. Their magnitudes do not depend on the key.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "audio/rich/passage.hpp"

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

PitchProfile pitch_profile(const Spectrum& power, const Spectrum& level, const Spectrum& ripple) {
  std::array<std::size_t, kHighestPitchBin> peaks;
  std::size_t count = 0;
  for (std::size_t k = kLowestPitchBin; k < kHighestPitchBin; ++k) {  // no branch to mispredict
    peaks[count] = k;
    count +=
        static_cast<std::size_t>(std::min({level[k] - level[k - 1], level[k] - level[k + 1], ripple[k]}) > 0);
  }
  const auto& phasors = pitch_phasors();
  PitchProfile profile{};
  float total = 1e-9F;
  for (const std::size_t k : std::span(peaks).first(count)) {
    const float rise = level[k] - level[k - 1];
    const float fall = level[k] - level[k + 1];
    const float bin = k + (rise - fall) / (2 * (rise + fall));  // the top of a parabola
    const PitchProfile& phasor =
        phasors[static_cast<std::size_t>(kPitchSteps * std::log2(bin)) % kPitchSteps];
    const float weight = std::sqrt(std::sqrt(power[k])) * ripple[k];
    for (std::size_t h = 0; h < profile.size(); ++h) profile[h] += weight * phasor[h];
    total += weight;
  }
  for (float& value : profile) value /= total;
  return profile;
}

Intervals::Intervals(std::span<const float> weights, std::span<const PitchProfile> pitches)
    : of_chords(mean_over(weights, [&](std::size_t t) { return strengths_of(pitches[t]); })),
      of_scale(strengths_of(mean_over(weights, [&](std::size_t t) { return pitches[t]; }))) {}

void describe_harmony(const Passage& passage, FeatureList& features) {
  std::vector<PitchProfile> pitches(passage.frames.size());
  std::ranges::transform(passage.frames, pitches.begin(), &Frame::pitch);
  const Intervals intervals(passage.weights, pitches);
  features.add("chord_intervals", intervals.of_chords);
  features.add("scale_intervals", intervals.of_scale);
}

}  // namespace oddnote::audio::rich
