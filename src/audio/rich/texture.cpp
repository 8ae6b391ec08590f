#include "audio/rich/texture.hpp"

#include <algorithm>
#include <cmath>

#include "audio/rich/passage.hpp"
#include "dsp/kernels.hpp"
#include "dsp/runs.hpp"

namespace oddnote::audio::rich {
namespace {

// Every frame of the first 12 s is measured. After that, one in eight is plenty.
constexpr std::size_t kDenseFrames = 512;
constexpr std::size_t kSparseStride = 8;
constexpr float kFlatRipple = 1e-3F;

}  // namespace

void Texture::push(std::span<const float> power) {
  const std::size_t frame = frames_++;
  const bool dense = frame < kDenseFrames;
  if (!dense && frame % kSparseStride > 2) return;  // a measured frame needs the ripples of the two before it

  const float floor = dsp::peak(power.first(kBins - 1)) * kFrameRange + kSilentPower;
  Spectrum level;
  dsp::log(power.first(level.size()), floor, level);
  Ripple& ripple = ripples_[frame % 3];
  dsp::less_local_mean(level, ripple.values);
  dsp::dot_runs(ripple.values, ripple.values, kEdges, ripple.squares);
  for (std::size_t o = 0; o < kOctaves; ++o) ripple.squares[o] += kFlatRipple * (kEdges[o + 1] - kEdges[o]);
  if (!dense && frame % kSparseStride != 2) return;

  Measures& measures = measures_.emplace_back();
  measures.frame = frame - passage_start_;
  measure_contrast(power, level, floor, measures);
  compare_ripples(frame, measures);
}

void Texture::measure_contrast(std::span<const float> power, const Spectrum& level, float floor,
                               Measures& out) {
  std::array<float, kOctaves + 1> means{};
  PerOctave mean_levels, least, most;
  dsp::sum_runs(power, kEdges, std::span(means).first(kOctaves));
  dsp::sum_runs(level, kEdges, mean_levels);
  dsp::extremes_of_runs(level, kEdges, least, most);
  for (std::size_t o = 0; o < kOctaves; ++o) {
    means[o] /= kEdges[o + 1] - kEdges[o];
    mean_levels[o] /= kEdges[o + 1] - kEdges[o];
  }
  dsp::log(means, floor, means);
  for (std::size_t o = 0; o < kOctaves; ++o) {
    out.tonality[o] = means[o] - mean_levels[o];
    out.crest[o] = most[o] - means[o];
    out.valley[o] = mean_levels[o] - least[o];
  }
}

void Texture::compare_ripples(std::size_t frame, Measures& out) const {
  const Ripple& now = ripples_[frame % 3];
  const Ripple& last = ripples_[(frame - std::min<std::size_t>(frame, 1)) % 3];
  const Ripple& earlier = ripples_[(frame - std::min<std::size_t>(frame, 2)) % 3];
  const auto correlation = [&](const Spectrum& values, const Ripple& other) {
    PerOctave products;
    dsp::dot_runs(values, other.values, kEdges, products);
    for (std::size_t o = 0; o < kOctaves; ++o) products[o] /= std::sqrt(now.squares[o] * other.squares[o]);
    return products;
  };
  Spectrum slope;
  for (std::size_t k = 1; k < kEdges.back(); ++k) slope[k] = now.values[k - 1] - now.values[k + 1];
  out.steadiness = correlation(now.values, last);
  out.persistence = correlation(now.values, earlier);
  out.glide = correlation(slope, earlier);

  std::array<float, kOctaves + 1> squares{};
  for (std::size_t o = 0; o < kOctaves; ++o) squares[o] = now.squares[o] / (kEdges[o + 1] - kEdges[o]);
  squares.back() = 1;
  dsp::log(squares, 0, squares);
  std::copy_n(squares.begin(), kOctaves, out.ripple.begin());
}

void Texture::describe(std::span<const float> frame_weights, FeatureList& features) {
  std::vector<float> weights(measures_.size());
  for (std::size_t frame = 0, k = 0; frame < frame_weights.size(); ++frame) {
    while (k + 1 < measures_.size() && measures_[k + 1].frame <= frame) ++k;
    weights[k] += frame_weights[frame];
  }
  const auto moments = [&](PerOctave Measures::*field) {
    return Moments(weights, [&](std::size_t t) { return measures_[t].*field; });
  };
  const auto add_both = [&](std::string_view mean, std::string_view deviation, PerOctave Measures::*field) {
    const auto both = moments(field);
    features.add(mean, both.mean);
    features.add(deviation, both.deviation);
  };
  add_both("tonality", "tonality_sd", &Measures::tonality);
  add_both("crest", "crest_sd", &Measures::crest);
  add_both("valley", "valley_sd", &Measures::valley);
  features.add("ripple", moments(&Measures::ripple).mean);
  add_both("steadiness", "steadiness_sd", &Measures::steadiness);
  features.add("persistence_sd", moments(&Measures::persistence).deviation);
  features.add("glide_sd", moments(&Measures::glide).deviation);
  features.add("glide_size", mean_over(weights, [&](std::size_t t) {
                 return mapped(measures_[t].glide, [](float glide) { return std::abs(glide); });
               }));
  features.add("glide_together", mean_over(weights, [&](std::size_t t) {
                 const PerOctave& glide = measures_[t].glide;
                 std::array<float, kOctaves - 1> products;
                 for (std::size_t o = 0; o < products.size(); ++o) products[o] = glide[o] * glide[o + 1];
                 return products;
               }));

  // The last measured frame stands for the first ones of the next passage.
  measures_.erase(measures_.begin(), measures_.end() - 1);
  measures_.front().frame = 0;
  passage_start_ = frames_;
}

}  // namespace oddnote::audio::rich
