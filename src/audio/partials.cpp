#include "audio/partials.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "audio/analyser.hpp"

namespace oddnote::audio {
namespace {

constexpr float kPitchBinHertz = static_cast<float>(kRate) / kPitchFrameSize;
constexpr float kMiddleC = 261.6256F;

}  // namespace

float Partial::octaves() const { return std::log2(hertz / kMiddleC); }

std::vector<Partial> find_partials(std::span<const float> power, double low, double high, float floor) {
  const auto end = static_cast<std::size_t>(high / kPitchBinHertz);
  std::array<std::size_t, kPitchFrameSize / 4 + 1> peaks;
  std::size_t count = 0;
  for (auto bin = static_cast<std::size_t>(low / kPitchBinHertz); bin < end;
       ++bin) {  // no branch to mispredict
    peaks[count] = bin;
    count += static_cast<std::size_t>(power[bin] > std::max(floor, power[bin - 1])) &
             static_cast<std::size_t>(power[bin] >= power[bin + 1]);
  }
  std::vector<Partial> partials;
  partials.reserve(count);
  for (const std::size_t bin : std::span(peaks).first(count)) {
    // Under a Hann window, the magnitudes around a peak give its frequency exactly.
    const float below = std::sqrt(power[bin - 1]);
    const float peak = std::sqrt(power[bin]);
    const float above = std::sqrt(power[bin + 1]);
    const float place = static_cast<float>(bin) + 2 * (above - below) / (below + 2 * peak + above);
    if (std::isfinite(place + peak)) partials.push_back({place * kPitchBinHertz, peak});
  }
  return partials;
}

void PitchBins::add(float octaves, float weight) {
  const float place = (octaves - std::floor(octaves)) * kCount;
  const auto lower = static_cast<std::size_t>(place);
  const float upper_share = place - static_cast<float>(lower);
  weights_[lower % kCount] += weight * (1 - upper_share);
  weights_[(lower + 1) % kCount] += weight * upper_share;
}

Tuning::Tuning(double semitones) {
  for (std::size_t bin = 0; bin < PitchBins::kCount; ++bin) {
    const double pitch = 12.0 * static_cast<double>(bin) / PitchBins::kCount - semitones;
    const double in_tune = std::cos(std::numbers::pi * (pitch - std::round(pitch)));
    classes_[bin] = static_cast<std::size_t>(std::lround(pitch + 12) % 12);
    shares_[bin] = static_cast<float>(in_tune * in_tune);
  }
}

void Tuning::fold(const PitchBins& bins, std::span<float> chroma) const {
  for (std::size_t bin = 0; bin < PitchBins::kCount; ++bin)
    chroma[classes_[bin]] += bins.weights_[bin] * shares_[bin];
}

}  // namespace oddnote::audio
