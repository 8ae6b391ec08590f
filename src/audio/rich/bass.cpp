#include "audio/rich/bass.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "audio/rich/passage.hpp"
#include "dsp/kernels.hpp"
#include "dsp/runs.hpp"

namespace oddnote::audio::rich {
namespace {

constexpr std::size_t kDecimation = 8;
constexpr std::size_t kBassFrame = 512;  // so a bin is 5.4 Hz
constexpr std::size_t kBassBins = kBassFrame / 2;
constexpr std::size_t kTaps = 48;  // a short filter: what little folds back does no harm here
constexpr std::array<std::size_t, 11> kShareEdges = {0, 4, 7, 9, 11, 14, 18, 23, 29, 37, kBassBins};
// Pitch is measured on every frame of the first 6 s, and then on every other.
constexpr std::size_t kDensePitchFrames = 64;

const std::vector<float>& low_pass() {
  static const std::vector<float> kFilter = [] {
    std::vector<float> taps = dsp::low_pass_taps(kTaps, 0.85 / (2 * kDecimation));
    for (float& tap : taps) tap /= kDecimation;
    return taps;
  }();
  return kFilter;
}

}  // namespace

Bass::Bass() : filter_input_(kTaps, kDecimation, kTaps / 2), stft_(kBassFrame, kBassFrame / 2) {}

void Bass::push(std::span<const float> samples) {
  slow_.clear();
  filter_input_.push(samples, [&](std::span<const float> input, std::size_t count) {
    slow_.resize(slow_.size() + count);
    dsp::strided_dots(input, low_pass(), kDecimation, std::span(slow_).last(count));
  });
  stft_.push(slow_, [&](std::span<const float> power) { measure(power); });
}

void Bass::measure(std::span<const float> power) {
  auto& shares = shares_.emplace_back();
  for (std::size_t b = 0; b < shares.size(); ++b)
    shares[b] = dsp::moments(power.subspan(kShareEdges[b], kShareEdges[b + 1] - kShareEdges[b])).sum;
  const float energy = energies_.emplace_back(std::accumulate(shares.begin(), shares.end(), kSilentPower));
  for (float& share : shares) share /= energy;

  const bool skipped = pitches_.size() >= kDensePitchFrames && pitches_.size() % 2 == 1;
  pitches_.push_back(skipped ? pitches_.back() : pitch_profile(power.first(kBassBins)));
}

void Bass::describe(FeatureList& features) {
  push(std::vector<float>(kTaps / 2));
  stft_.finish([&](std::span<const float> power) { measure(power); });
  const std::vector<float> weights = Loudness(energies_).weights;
  features.add("bass_share", mapped(mean_over(weights, [&](std::size_t t) { return shares_[t]; }),
                                    [](float share) { return std::log(share + 1e-5F); }));
  const Intervals intervals(weights, pitches_);
  features.add("bass_chord_intervals", intervals.of_chords);
  features.add("bass_scale_intervals", intervals.of_scale);
}

}  // namespace oddnote::audio::rich
