#include "audio/fingerprinter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "audio/attack.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "dsp/runs.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kPrintBands = 25;
constexpr std::size_t kFramesPerWord = 2;
static_assert(Fingerprint::kStep == static_cast<double>(kFramesPerWord * kHop) / kRate);

// Longer sounds hold enough words to do without an attack. What lies 30 dB below the peak is only padding.
constexpr std::size_t kBriefSamples = 6 * kRate;
constexpr float kPaddingShare = 0.03F;
constexpr std::size_t kLeadSamples = kRate / 4;  // of padding, kept in case the attack has begun in it
// The squared power of a sine at -80 dBFS. Below it there is only dither, which says nothing of the source.
constexpr float kAudibleSquaredPower = 4e-7F;
// Smaller relative differences are rounding errors, so steady tones give words of 0.
constexpr float kDeadZone = 1e-3F;
constexpr float kLevelFloor = 1e-10F;

/// Triangles centred from 100 to 3,300 Hz, evenly on a logarithmic scale that widens the lowest ones to span
/// several bins.
std::vector<dsp::Band> make_print_bands() {
  const auto warp = [](double hertz) { return std::log(hertz + 150); };
  const double spacing = (warp(3300) - warp(100)) / (kPrintBands - 1);
  std::vector<dsp::Band> bands;
  for (std::size_t band = 0; band < kPrintBands; ++band) {
    std::size_t first = 0;
    std::vector<float> weights;
    for (std::size_t bin = 0; bin < kBins; ++bin) {
      const double place = (warp(static_cast<double>(bin) * kRate / kFrameSize) - warp(100)) / spacing;
      const double height = 1 - std::abs(place - static_cast<double>(band));
      if (height <= 0) continue;
      if (weights.empty()) first = bin;
      weights.push_back(static_cast<float>(height));
    }
    bands.emplace_back(first, std::move(weights), kBins);
  }
  return bands;
}

/// Bit k says whether band k grew by more than band k + 1.
template <std::size_t size>
std::uint32_t growth_bits(const std::array<float, size>& before, const std::array<float, size>& after) {
  std::uint32_t bits = 0;
  for (std::size_t k = 0; k + 1 < size; ++k) {
    const float lead = (after[k] - before[k]) - (after[k + 1] - before[k + 1]);
    bits |= static_cast<std::uint32_t>(lead > kDeadZone * (after[k] + after[k + 1])) << k;
  }
  return bits;
}

std::uint8_t print_level(float power) {
  return static_cast<std::uint8_t>(std::fmin(10 * std::log10(power / kLevelFloor + 1) + 0.5F, 255.0F));
}

}  // namespace

void Fingerprinter::push_samples(std::span<const float> samples) {
  const float peak = dsp::peak(samples);
  if (peak_ <= kPaddingShare * peak) {  // all so far was padding
    const bool adjoins = sound_start_ + sound_.size() == sample_count_;
    sound_.erase(sound_.begin(), sound_.end() - (adjoins ? std::min(sound_.size(), kLeadSamples) : 0));
    sound_start_ = sample_count_ - sound_.size();
    late_peak_ = 0;
  }
  peak_ = std::max(peak_, peak);
  sample_count_ += samples.size();
  if (sound_.size() < kBriefSamples) {
    sound_.reserve(kBriefSamples + kRate);  // once, since growing would copy it several times
    sound_.insert(sound_.end(), samples.begin(), samples.end());
  } else {
    late_peak_ = std::max(late_peak_, peak);
  }
}

void Fingerprinter::push_frame(std::span<const float> power) {
  const float squared = dsp::dot(power, power);
  audible_ |= squared > kAudibleSquaredPower;
  result_.sound_hash = Random::mix(result_.sound_hash + std::bit_cast<std::uint32_t>(squared) + 1);

  static const std::vector<dsp::Band> kTriangles = make_print_bands();
  std::array<float, kPrintBands> powers;
  dsp::weigh_bands(kTriangles, power, powers);
  Bands bands;
  for (std::size_t k = 0; k < bands.coarse.size(); ++k)
    bands.coarse[k] = powers[2 * k] + 2 * powers[2 * k + 1] + powers[2 * k + 2];
  std::copy_n(powers.begin() + 1, bands.fine.size(), bands.fine.begin());
  bands.total = {std::accumulate(powers.begin(), powers.end(), 0.0F)};
  push_bands(bands);
}

void Fingerprinter::push_bands(const Bands& bands) {
  recent_[frames_++ % recent_.size()] = bands;
  if (frames_ % kFramesPerWord == 0) add_word();
}

template <int radius, class Array>
Array Fingerprinter::smoothed(Array Bands::*field, int shift) const {
  static const std::vector<float> window = dsp::hann_window(2 * radius + 2);
  Array sum{};
  for (int i = -radius; i <= radius; ++i) {
    const Array& frame = recent_[(frames_ - 1 - kReach + shift + i) % recent_.size()].*field;
    const float weight = window[i + radius + 1] * (1.0F / (radius + 1));
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += weight * frame[k];
  }
  return sum;
}

// Roots, unlike logarithms, let the louder of two bands decide a bit, and that is the one noise harms less.
void Fingerprinter::add_word() {
  Coarse coarse = smoothed<5>(&Bands::coarse, 4);
  Fine fine = smoothed<4>(&Bands::fine, 2);
  for (float& power : coarse) power = std::sqrt(std::sqrt(power));
  for (float& power : fine) power = std::sqrt(power);
  const std::size_t step = frames_ / kFramesPerWord;
  const Coarse coarse_before = std::exchange(coarse_[step % coarse_.size()], coarse);
  const Fine fine_before = std::exchange(fine_[step % fine_.size()], fine);
  if (frames_ <= kReach) return;  // the word's centre lies before the clip
  result_.words.push_back(growth_bits(coarse_before, coarse) | growth_bits(fine_before, fine)
                                                                   << Fingerprint::kCoarseBits);
  result_.levels.push_back(print_level(smoothed<3>(&Bands::total, 0)[0]));
}

Fingerprint Fingerprinter::finish() {
  const double seconds = static_cast<double>(sample_count_) / kRate;
  if (!audible_) return {.seconds = seconds};
  for (int i = 0; i < kReach; ++i) push_bands({});
  result_.seconds = seconds;
  result_.words.shrink_to_fit();
  result_.levels.shrink_to_fit();
  if (late_peak_ < kPaddingShare * peak_) result_.attack = take_attack(sound_, sound_start_, sample_count_);
  return std::move(result_);
}

}  // namespace oddnote::audio
