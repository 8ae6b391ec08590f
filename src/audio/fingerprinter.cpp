#include "audio/fingerprinter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

#include "audio/attack.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {
namespace {

using PrintBands = Fingerprinter::Bands;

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

/// A bin's power goes to `band` and the band above it.
struct BinShare {
  std::size_t bin;
  std::size_t band;
  float upper;
};

/// Triangles centred from 100 to 3,300 Hz, evenly on a logarithmic scale that widens the lowest ones to span
/// several bins. Bands count from 1; 0 and kBands + 1 take what falls outside.
std::vector<BinShare> make_bin_shares() {
  const auto warp = [](double hertz) { return std::log(hertz + 150); };
  const double spacing = (warp(3300) - warp(100)) / (Fingerprinter::kBands - 1);
  std::vector<BinShare> shares;
  for (std::size_t bin = 0; bin < kBins; ++bin) {
    const double place = 1 + (warp(static_cast<double>(bin) * kRate / kFrameSize) - warp(100)) / spacing;
    if (place <= 0 || place >= Fingerprinter::kBands + 1) continue;
    shares.push_back({bin, static_cast<std::size_t>(place), static_cast<float>(place - std::floor(place))});
  }
  return shares;
}

PrintBands print_bands(std::span<const float> power) {
  static const std::vector<BinShare> shares = make_bin_shares();
  PrintBands bands{};
  auto share = shares.begin();
  float from_below = 0;
  for (std::size_t band = 0; band <= bands.size(); ++band) {
    float all = 0;
    float upper = 0;
    for (; share != shares.end() && share->band == band; ++share) {
      all += power[share->bin];
      upper += power[share->bin] * share->upper;
    }
    if (band > 0) bands[band - 1] = from_below + std::max(0.0F, all - upper);
    from_below = upper;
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

// Roots, unlike logarithms, let the louder of two bands decide a bit, and that is the one noise harms less.
std::array<float, Fingerprint::kCoarseBits + 1> coarse_roots(const PrintBands& bands) {
  std::array<float, Fingerprint::kCoarseBits + 1> roots{};
  for (std::size_t k = 0; k < roots.size(); ++k) {
    roots[k] = std::sqrt(std::sqrt(bands[2 * k] + 2 * bands[2 * k + 1] + bands[2 * k + 2]));
  }
  return roots;
}

std::array<float, 32 - Fingerprint::kCoarseBits + 1> fine_roots(const PrintBands& bands) {
  std::array<float, 32 - Fingerprint::kCoarseBits + 1> roots{};
  for (std::size_t k = 0; k < roots.size(); ++k) roots[k] = std::sqrt(bands[k + 1]);
  return roots;
}

std::uint8_t print_level(const PrintBands& bands) {
  float total = kLevelFloor;
  for (const float band : bands) total += band;
  return static_cast<std::uint8_t>(std::fmin(10 * std::log10(total / kLevelFloor) + 0.5F, 255.0F));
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
    sound_.insert(sound_.end(), samples.begin(), samples.end());
  } else {
    late_peak_ = std::max(late_peak_, peak);
  }
}

void Fingerprinter::push_frame(std::span<const float> power) {
  const float squared = dsp::dot(power, power);
  audible_ |= squared > kAudibleSquaredPower;
  result_.sound_hash = Random::mix(result_.sound_hash + std::bit_cast<std::uint32_t>(squared) + 1);
  push_bands(print_bands(power));
}

void Fingerprinter::push_bands(const Bands& bands) {
  recent_[frames_++ % recent_.size()] = bands;
  if (frames_ > kReach && (frames_ - kReach - 1) % kFramesPerWord == 0) add_word();
}

template <int radius>
Fingerprinter::Bands Fingerprinter::smoothed(int shift) const {
  static const std::vector<float> window = dsp::hann_window(2 * radius + 2);
  Bands sum{};
  for (int i = -radius; i <= radius; ++i) {
    const Bands& frame = recent_[(frames_ + kReach + shift + i) % recent_.size()];
    const float weight = window[i + radius + 1] / (radius + 1);
    for (std::size_t k = 0; k < kBands; ++k) sum[k] += weight * frame[k];
  }
  return sum;
}

void Fingerprinter::add_word() {
  const std::uint32_t coarse = growth_bits(coarse_roots(smoothed<5>(-4)), coarse_roots(smoothed<5>(4)));
  const std::uint32_t fine = growth_bits(fine_roots(smoothed<4>(-2)), fine_roots(smoothed<4>(2)));
  result_.words.push_back(coarse | fine << Fingerprint::kCoarseBits);
  result_.levels.push_back(print_level(smoothed<3>(0)));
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
