#include "audio/rich/frames.hpp"

#include <algorithm>
#include <cmath>

#include "audio/rich/lanes.hpp"
#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"

namespace oddnote::audio::rich {
namespace {

// In bins. Each width is a multiple of kLanes; the last edge is where resampling starts to dull the sound.
constexpr std::array<std::size_t, kOctaves + 1> kOctaveEdges = {1, 9, 17, 33, 65, 129, 257, 465};
constexpr std::size_t kRippleReach = 3;  // bins on each side of the local mean: a partial's main lobe
// Texture is measured on every frame of the first 12 s. After that, and for pitch, one in four is plenty.
constexpr std::size_t kDenseFrames = 512;
constexpr std::size_t kSparseStride = 4;

std::span<const float> octave_of(const Spectrum& spectrum, std::size_t octave) {
  return std::span(spectrum).subspan(kOctaveEdges[octave], kOctaveEdges[octave + 1] - kOctaveEdges[octave]);
}

void measure_contrast(const Spectrum& power, const Spectrum& level, float floor, Frame& frame) {
  std::array<float, kOctaves + 1> means{};
  for (std::size_t o = 0; o < kOctaves; ++o)
    means[o] = sum_of(octave_of(power, o)) / octave_of(power, o).size();
  dsp::log(means, floor, means);
  for (std::size_t o = 0; o < kOctaves; ++o) {
    const std::span<const float> levels = octave_of(level, o);
    const float mean_level = sum_of(levels) / levels.size();
    frame.tonality[o] = means[o] - mean_level;
    frame.crest[o] = most_of(levels) - means[o];
    frame.valley[o] = mean_level - least_of(levels);
  }
}

std::array<float, 4> spectral_shape(const Spectrum& power, const Spectrum& magnitude, float peak) {
  static const auto kPowersOfBins = [] {
    std::array<Spectrum, 2> powers;
    for (std::size_t k = 0; k < kBins; ++k) powers[1][k] = k * (powers[0][k] = k);
    return powers;
  }();
  const auto mean_by = [](const Spectrum& weights, const Spectrum& values) {
    const auto heard = std::span(weights).first(kOctaveEdges.back() - 1);
    return dsp::dot(heard, std::span(values).first(heard.size())) / (sum_of(heard) + kSilentPower);
  };
  const float centroid = mean_by(magnitude, kPowersOfBins[0]);
  const float spread = std::sqrt(std::max(mean_by(magnitude, kPowersOfBins[1]) - centroid * centroid, 0.0F));
  const auto peak_bin = static_cast<float>(std::ranges::find(power, peak) - power.begin());
  return {std::log(1 + centroid), std::log(1 + spread), std::log(1 + peak_bin),
          std::log(1 + mean_by(power, kPowersOfBins[0]))};
}

}  // namespace

void take_ripple(const Spectrum& level, Spectrum& ripple) {
  std::array<float, kBins + kRippleReach> padded;
  std::fill_n(padded.begin(), kRippleReach, level[0]);
  std::ranges::copy(level, padded.begin() + kRippleReach);
  for (std::size_t k = 0; k <= kOctaveEdges.back(); ++k) {
    float sum = 0;
    for (std::size_t j = 0; j <= 2 * kRippleReach; ++j) sum += padded[k + j];
    ripple[k] = padded[k + kRippleReach] - sum * (1.0F / (2 * kRippleReach + 1));
  }
}

void FrameMeter::compare_ripples() {
  const Ripple& now = ripples_[count_ % 3];
  const Ripple& last = ripples_[(count_ - std::min<std::size_t>(count_, 1)) % 3];
  const Ripple& earlier = ripples_[(count_ - std::min<std::size_t>(count_, 2)) % 3];
  Spectrum slope;
  for (std::size_t k = 1; k < kOctaveEdges.back(); ++k) slope[k] = now.values[k - 1] - now.values[k + 1];
  for (std::size_t o = 0; o < kOctaves; ++o) {
    const auto correlation = [&](const Spectrum& values, const Ripple& other) {
      return dsp::dot(octave_of(values, o), octave_of(other.values, o)) /
             std::sqrt(now.squares[o] * other.squares[o]);
    };
    frame_.ripple[o] = std::log(now.squares[o] / octave_of(slope, o).size());
    frame_.steadiness[o] = correlation(now.values, last);
    frame_.persistence[o] = correlation(now.values, earlier);
    frame_.glide[o] = correlation(slope, earlier);
  }
}

void FrameMeter::measure_texture(const Spectrum& power, bool in_full) {
  const float peak = most_of(std::span(power).first(kBins - 1));
  const float floor = peak * kFrameRange + kSilentPower;
  Spectrum level;
  dsp::log(power, floor, level);
  Ripple& ripple = ripples_[count_ % 3];
  take_ripple(level, ripple.values);
  for (std::size_t o = 0; o < kOctaves; ++o) {
    const std::span<const float> values = octave_of(ripple.values, o);
    ripple.squares[o] = dsp::dot(values, values) + kFlatRipple * values.size();
  }
  if (!in_full) return;

  const Spectrum magnitude = mapped(power, [](float value) { return std::sqrt(value); });
  frame_.shape = spectral_shape(power, magnitude, peak);
  measure_contrast(power, level, floor, frame_);
  compare_ripples();
  if (count_ % kSparseStride == 1) frame_.pitch = pitch_profile(power, level, ripple.values);
}

const Frame& FrameMeter::measure(std::span<const float> given) {
  static const dsp::MelBank kBank(kRate, kFrameSize, kMels, 0, 10000);
  Spectrum power;
  std::ranges::transform(given, power.begin(), [](float value) { return bounded_power(value); });
  frame_.energy = sum_of(std::span(power).first(kBins - 1)) + kSilentPower;
  kBank.apply(power, frame_.mel);
  // A sparse frame needs the ripples of the two before it.
  const bool dense = count_ < kDenseFrames;
  if (dense || count_ % kSparseStride != 2) measure_texture(power, dense || count_ % kSparseStride == 1);
  ++count_;
  return frame_;
}

}  // namespace oddnote::audio::rich
