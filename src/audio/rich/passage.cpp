#include "audio/rich/passage.hpp"

#include <algorithm>

#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr float kAudibleEnergy = 1e-6F;  // frames 60 dB below the loudest are silence
constexpr float kMelRange = 1e-8F;
constexpr float kSilentMel = 1e-16F;

void add_levels(Passage& passage) {
  float top = kSilentMel;
  for (const Frame& frame : passage.frames) top = std::max(top, dsp::peak(frame.mel));
  passage.levels.reserve(passage.frames.size());
  passage.band_powers.reserve(passage.frames.size());
  passage.band_levels.reserve(passage.frames.size());
  for (const Frame& frame : passage.frames) {
    const PerMel powers =
        mapped(frame.mel, [scale = 1 / top](float power) { return power * scale + kMelRange; });
    dsp::log(powers, 0, passage.levels.emplace_back());
    dsp::log(passage.band_powers.emplace_back(pooled<kBands>(powers)), 0, passage.band_levels.emplace_back());
  }
}

void describe_dynamics(std::vector<float> energies, FeatureList& features) {
  const float loudest = dsp::peak(energies);
  const auto level_at = [&](float share) {
    const auto energy = energies.begin() + static_cast<std::ptrdiff_t>(share * energies.size());
    std::ranges::nth_element(energies, energy);
    return std::log(*energy / loudest + kAudibleEnergy);
  };
  features.add("level_quantile", mapped(std::array{0.1F, 0.5F, 0.9F}, level_at));
}

}  // namespace

Loudness::Loudness(std::span<const float> energies) : weights(energies.begin(), energies.end()) {
  const float silence = kAudibleEnergy * dsp::peak(energies);
  for (float& weight : weights) weight = std::sqrt(std::sqrt(std::max(weight - silence, 0.0F)));
  total = dsp::moments(weights).sum;
  for (float& weight : weights) weight = static_cast<float>(weight / total);
}

double describe_frames(std::span<const Frame> frames, Texture& texture, FeatureList& features) {
  std::vector<float> energies(frames.size());
  std::ranges::transform(frames, energies.begin(), &Frame::energy);
  const Loudness loudness(energies);
  Passage passage{frames, loudness.weights};
  add_levels(passage);

  describe_timbre(passage, features);
  texture.describe(passage.weights, features);
  describe_rhythm(passage, features);
  describe_dynamics(std::move(energies), features);
  return loudness.total;
}

}  // namespace oddnote::audio::rich
