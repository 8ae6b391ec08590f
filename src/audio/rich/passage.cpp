#include "audio/rich/passage.hpp"

#include <algorithm>

#include "audio/rich/lanes.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr float kAudibleEnergy = 1e-6F;  // frames 60 dB below the loudest are silence
constexpr float kMelRange = 1e-8F;
constexpr float kSilentMel = 1e-16F;

void add_levels(Passage& passage) {
  float top = kSilentMel;
  for (const Frame& frame : passage.frames) top = std::max(top, most_of(frame.mel));
  passage.levels.reserve(passage.frames.size());
  for (const Frame& frame : passage.frames) {
    const PerMel powers =
        mapped(frame.mel, [scale = 1 / top](float power) { return power * scale + kMelRange; });
    dsp::log(powers, 0, passage.levels.emplace_back());
    dsp::log(passage.band_powers.emplace_back(pooled<kBands>(powers)), 0, passage.band_levels.emplace_back());
  }
}

void describe_texture(const Passage& passage, FeatureList& features) {
  const auto moments = [&](auto field) {
    return Moments(passage.weights, [&](std::size_t t) { return passage.frames[t].*field; });
  };
  const auto add_both = [&](std::string_view mean, std::string_view deviation, PerOctave Frame::*field) {
    const auto both = moments(field);
    features.add(mean, both.mean);
    features.add(deviation, both.deviation);
  };
  features.add("spectral_shape", moments(&Frame::shape).mean);
  add_both("tonality", "tonality_sd", &Frame::tonality);
  add_both("crest", "crest_sd", &Frame::crest);
  add_both("valley", "valley_sd", &Frame::valley);
  features.add("ripple", moments(&Frame::ripple).mean);
  add_both("steadiness", "steadiness_sd", &Frame::steadiness);
  features.add("persistence_sd", moments(&Frame::persistence).deviation);
  features.add("glide_sd", moments(&Frame::glide).deviation);
  features.add("glide_size", mean_over(passage.weights, [&](std::size_t t) {
                 return mapped(passage.frames[t].glide, [](float glide) { return std::abs(glide); });
               }));
  features.add("glide_together", mean_over(passage.weights, [&](std::size_t t) {
                 const PerOctave& glide = passage.frames[t].glide;
                 std::array<float, kOctaves - 1> products;
                 for (std::size_t o = 0; o < products.size(); ++o) products[o] = glide[o] * glide[o + 1];
                 return products;
               }));
}

void describe_dynamics(std::vector<float> energies, FeatureList& features) {
  std::ranges::sort(energies);
  const auto level_at = [&](float share) {
    const float energy = energies[static_cast<std::size_t>(share * energies.size())];
    return std::log(energy / energies.back() + kAudibleEnergy);
  };
  features.add("level_quantile", mapped(std::array{0.1F, 0.5F, 0.9F}, level_at));
}

}  // namespace

Loudness::Loudness(std::span<const float> energies) {
  const float silence = kAudibleEnergy * std::ranges::max(energies);
  for (const float energy : energies)
    total += weights.emplace_back(std::sqrt(std::sqrt(std::max(energy - silence, 0.0F))));
  for (float& weight : weights) weight = static_cast<float>(weight / total);
}

double describe_frames(std::span<const Frame> frames, FeatureList& features) {
  std::vector<float> energies(frames.size());
  std::ranges::transform(frames, energies.begin(), &Frame::energy);
  const Loudness loudness(energies);
  Passage passage{frames, loudness.weights};
  add_levels(passage);

  describe_timbre(passage, features);
  describe_texture(passage, features);
  describe_harmony(passage, features);
  describe_rhythm(passage, features);
  describe_dynamics(std::move(energies), features);
  return loudness.total;
}

}  // namespace oddnote::audio::rich
