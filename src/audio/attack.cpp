#include "audio/attack.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <vector>

#include "audio/analyser.hpp"
#include "dsp/fft.hpp"
#include "dsp/kernels.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {
namespace {

constexpr std::ptrdiff_t kAttackDecimation = 3;
static_assert(Attack::kRate * kAttackDecimation == kRate);
constexpr std::ptrdiff_t kAttackTaps = 96;
constexpr double kAttackCutoff = 3100;       // hertz; the filter has closed by half of Attack::kRate
constexpr std::ptrdiff_t kAttackLead = 256;  // clip samples kept before the onset
constexpr float kOnsetShare = 0.35F;         // of the peak: above noise, below the first swing of a hit

// Probes read the spectrum in bands of equal ratio, narrow enough to show the chance peaks of one recording.
constexpr double kProbeLow = 45;
constexpr double kProbeHigh = 3000;
constexpr double kProbeBandRatio = 1.027;
constexpr std::size_t kProbeFftSize = 2 * Attack::kSize;
constexpr int kProbeKeyBits = 16;
constexpr int kProbeLeastBits = 36;  // the lowest probes have only part of a context
constexpr int kProbeStride = 4;      // bands from one probe to the next

/// The first sample at which the clip, with its treble averaged away, nears its peak.
std::ptrdiff_t find_attack_onset(std::span<const float> clip) {
  const auto height = [&](std::size_t i) {
    return std::abs(clip[i] + clip[i + 1] + clip[i + 2] + clip[i + 3]);
  };
  float peak = 0;
  for (std::size_t i = 0; i + 4 <= clip.size(); i += 2) peak = std::max(peak, height(i));
  std::size_t onset = 0;
  while (onset + 4 <= clip.size() && height(onset) < kOnsetShare * peak) ++onset;
  return static_cast<std::ptrdiff_t>(onset);
}

/// Up to Attack::kSize samples at Attack::kRate, from clip sample `first`, which may be negative.
std::vector<float> decimate_attack(std::span<const float> clip, std::ptrdiff_t first) {
  static const std::vector<float> filter = dsp::low_pass_taps(kAttackTaps, kAttackCutoff / kRate);
  std::vector<float> wave;
  for (std::ptrdiff_t centre = first; centre < std::ssize(clip) && wave.size() < Attack::kSize;
       centre += kAttackDecimation) {
    const std::ptrdiff_t origin = centre - kAttackTaps / 2;
    const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(origin, 0);
    const std::ptrdiff_t count = std::min(origin + kAttackTaps, std::ssize(clip)) - begin;
    wave.push_back(
        count > 0 ? dsp::dot(clip.subspan(begin, count), std::span(filter).subspan(begin - origin, count))
                  : 0);
  }
  return wave;
}

/// Running sums of the power spectrum, from 0.
std::vector<double> cumulative_attack_power(std::vector<float> wave) {
  static const std::vector<float> window = dsp::hann_window(kProbeFftSize);
  thread_local dsp::RealFft fft(kProbeFftSize);
  dsp::multiply(wave, std::span(window).subspan(Attack::kSize, wave.size()), wave);
  std::vector<double> sums{0};
  for (const std::complex<float> bin : fft.forward(wave)) sums.push_back(sums.back() + std::norm(bin));
  return sums;
}

/// Band m starts at kProbeBandRatio^m times `unit` hertz. Its bit says whether it stands above its
/// neighbours.
void add_probes(std::span<const double> sums, double unit, std::uint32_t family, std::vector<Probe>& probes) {
  const auto band_of = [&](double hertz) {
    return static_cast<int>(std::floor(std::log(hertz / unit) / std::log(kProbeBandRatio)));
  };
  const auto below = [&](double hertz) {
    const double place = hertz * kProbeFftSize / Attack::kRate + 0.5;
    const auto bin = static_cast<std::size_t>(place);
    return std::lerp(sums[bin], sums[bin + 1], place - static_cast<double>(bin));
  };
  const int first = band_of(kProbeLow);
  std::vector<double> power(band_of(kProbeHigh) - first);
  double edge = unit * std::pow(kProbeBandRatio, first);
  for (double& band : power) {
    band = below(edge * kProbeBandRatio) - below(edge);
    edge *= kProbeBandRatio;
  }
  std::uint64_t bits = 0;  // the latest band is the lowest bit
  for (int k = 2; k + 2 < std::ssize(power); ++k) {
    bits = bits << 1 | static_cast<std::uint64_t>(power[k] * power[k] > power[k - 2] * power[k + 2]);
    if (k < kProbeLeastBits || (first + k) % kProbeStride != 0) continue;
    const std::uint32_t place = 2 * static_cast<std::uint32_t>(first + k) + family;
    probes.push_back({place << kProbeKeyBits | static_cast<std::uint16_t>(bits),
                      static_cast<std::uint32_t>(bits >> kProbeKeyBits)});
  }
}

}  // namespace

Attack take_attack(std::span<const float> sound, std::size_t offset, std::size_t clip_samples) {
  const std::ptrdiff_t first = find_attack_onset(sound) - kAttackLead;
  std::vector<float> wave = decimate_attack(sound, first);
  float peak = 0;
  for (const float sample : wave) peak = std::max(peak, std::abs(sample));
  if (!std::isnormal(peak)) return {};

  Attack attack{.start = (static_cast<double>(offset) + static_cast<double>(first)) / kRate};
  attack.samples.reserve(wave.size());
  for (float& sample : wave) {
    sample /= peak;
    attack.samples.push_back(
        static_cast<std::int8_t>(std::lrint(std::copysign(127 * std::sqrt(std::abs(sample)), sample))));
  }
  // Counted in hertz, the bands survive a change of length; counted in cycles per clip, a change of speed.
  const std::vector<double> sums = cumulative_attack_power(std::move(wave));
  add_probes(sums, 1, 0, attack.probes);
  add_probes(sums, kRate / static_cast<double>(clip_samples), 1, attack.probes);
  attack.probes.shrink_to_fit();
  return attack;
}

}  // namespace oddnote::audio
