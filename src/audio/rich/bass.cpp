#include "audio/rich/bass.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/rich/passage.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr std::size_t kDecimation = 8;
constexpr std::size_t kBassFrame = 512;  // so a bin is 5.4 Hz
constexpr std::size_t kBassBins = kBassFrame / 2;
constexpr std::size_t kTaps = 48;  // a short filter: what little folds back does no harm here
constexpr std::array<std::size_t, 11> kShareEdges = {0, 4, 7, 9, 11, 14, 18, 23, 29, 37, kBassBins};
constexpr std::array<std::size_t, 6> kGlideEdges = {6, 14, 28, 56, 112, 224};

const std::vector<float>& low_pass() {
  static const std::vector<float> kFilter = [] {
    std::vector<float> taps = dsp::low_pass_taps(kTaps, 0.85 / (2 * kDecimation));
    for (float& tap : taps) tap /= kDecimation;
    return taps;
  }();
  return kFilter;
}

}  // namespace

Bass::Bass() : pending_(kTaps / 2), stft_(kBassFrame, kBassFrame / 2) {}

void Bass::push(std::span<const float> samples) {
  pending_.insert(pending_.end(), samples.begin(), samples.end());
  if (pending_.size() < kTaps) return;
  const std::vector<float>& taps = low_pass();
  std::vector<float> slow((pending_.size() - kTaps) / kDecimation + 1);
  dsp::decimate(pending_, taps, kDecimation, slow);
  pending_.erase(pending_.begin(), pending_.begin() + slow.size() * kDecimation);
  stft_.push(slow, [&](std::span<const float> power) { measure(power); });
}

void Bass::measure(std::span<const float> given) {
  Spectrum power{};
  std::ranges::transform(given, power.begin(), bounded_power);
  const auto heard = std::span(power).first(kBassBins);
  const float energy = energies_.emplace_back(sum_of(heard) + kSilentPower);
  auto& shares = shares_.emplace_back();
  for (std::size_t b = 0; b < shares.size(); ++b) {
    shares[b] = std::accumulate(&power[kShareEdges[b]], &power[kShareEdges[b + 1]], 0.0F) / energy;
  }

  Spectrum level{};
  dsp::log(heard, most_of(heard) * kFrameRange + kSilentPower, std::span(level).first(kBassBins));
  Spectrum ripple{};
  take_ripple(level, ripple);
  pitches_.push_back(pitch_profile(power, level, ripple));
  auto& glides = glides_.emplace_back();
  for (std::size_t b = 0; b < glides.size(); ++b) {
    const auto band = [&](const Spectrum& values, std::ptrdiff_t shift = 0) {
      return std::span(values).subspan(kGlideEdges[b] + shift, kGlideEdges[b + 1] - kGlideEdges[b]);
    };
    const float slide =
        dsp::dot(band(ripple, -1), band(last_ripple_)) - dsp::dot(band(ripple, 1), band(last_ripple_));
    const float squares =
        dsp::dot(band(ripple), band(ripple)) * dsp::dot(band(last_ripple_), band(last_ripple_));
    glides[b] = std::abs(slide) / std::sqrt(squares + kFlatRipple);
  }
  last_ripple_ = ripple;
}

void Bass::describe(FeatureList& features) {
  push(std::vector<float>(kTaps / 2));
  stft_.finish([&](std::span<const float> power) { measure(power); });
  const std::vector<float> weights = Loudness(energies_).weights;
  features.add("bass_share", mapped(mean_over(weights, [&](std::size_t t) { return shares_[t]; }),
                                    [](float share) { return std::log(share + 1e-5F); }));
  features.add("bass_glide", mean_over(weights, [&](std::size_t t) { return glides_[t]; }));
  const Intervals intervals(weights, pitches_);
  features.add("bass_chord_intervals", intervals.of_chords);
  features.add("bass_scale_intervals", intervals.of_scale);
}

}  // namespace oddnote::audio::rich
