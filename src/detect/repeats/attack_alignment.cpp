#include "detect/repeats/attack_alignment.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/repeats/clip_match.hpp"
#include "detect/repeats/waveform.hpp"
#include "dsp/attack_wave.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect {
namespace {

// A probe has the bits of this many bands of a ripple in its key, and those of the bands below as its
// context.
constexpr int kRippleKeyBands = 16;
constexpr int kRippleProbeBands = 40;
constexpr int kRippleProbeStride = 4;     // bands from one probe to the next
constexpr double kEndsTolerance = 0.001;  // seconds
constexpr std::size_t kTellingLandmarks = 8;
constexpr double kSameSpeed = 0.002;     // lengths that differ by less are of two cuts, and not of two speeds
constexpr std::size_t kLateMargin = 24;  // samples at the end of an attack, which only one of two may have

/// The bits of the eight bands from `band` on.
unsigned eight_bands(const Ripple& ripple, int band) {
  const std::size_t byte = (band - ripple.first) / 8;
  const unsigned next = byte + 1 < ripple.bits.size() ? ripple.bits[byte + 1] : 0;
  return (ripple.bits[byte] | next << 8) >> (band - ripple.first) % 8 & 0xFF;
}

double ripple_errors(const Ripple& a, const Ripple& b) {
  const int begin = std::max(a.first, b.first), end = std::min(a.first, b.first) + Ripple::kBands;
  int errors = 0;
  for (int band = begin; band < end; band += 8) {
    const unsigned shared = (1U << std::min(8, end - band)) - 1;
    errors += bit_errors(eight_bands(a, band) & shared, eight_bands(b, band) & shared);
  }
  return 2 * (end - begin) > Ripple::kBands ? static_cast<double>(errors) / (end - begin) : 1;
}

/// Compares how the energy is spread in time, which flattening hides and a drum's decay control changes.
bool decay_alike(const Wave& a, const Wave& b, const MatchLimits& limits) {
  const auto variance = [](const Wave& wave) {
    std::array<double, 3> moments{};
    for (std::size_t i = 0; i < wave.size(); ++i) {
      const auto time = static_cast<double>(i);
      const double energy = wave[i] * wave[i];
      moments = {moments[0] + energy, moments[1] + energy * time, moments[2] + energy * time * time};
    }
    return moments[2] / moments[0] - std::pow(moments[1] / moments[0], 2);
  };
  return std::abs(std::log(variance(a) / variance(b))) / 2 < limits.decay_difference;
}

/// Decibels at a second. Beyond its ends a clip fades as fast as the smoothing of levels allows.
double level_at(const ClipPrint& clip, double second) {
  constexpr double kFade = 3;  // decibels at a distance of one step
  const double place = second / Fingerprint::kStep;
  const double inside = std::clamp(place, 0.0, static_cast<double>(clip.levels.size() - 1));
  const auto step = static_cast<std::size_t>(inside);
  const double next = clip.levels[std::min(step + 1, clip.levels.size() - 1)];
  return std::lerp(clip.levels[step], next, inside - static_cast<double>(step)) -
         kFade * (place - inside) * (place - inside);
}

/// Whether b follows the levels of a wherever a is loud.
bool follows_levels(const ClipPrint& a, const ClipPrint& b, const Warp& warp, const MatchLimits& limits) {
  const double peak_a = std::ranges::max(a.levels);
  const double peak_b = std::ranges::max(b.levels);
  for (std::size_t step = 0; step < a.levels.size(); ++step) {
    const double level = a.levels[step] - peak_a;
    const double second = static_cast<double>(step) * Fingerprint::kStep;
    // The quieter a step, the more a small shift in time changes its level.
    if (level > -limits.loud_range &&
        level_at(b, warp.at(second)) - peak_b <
            level * (1 + 1 / limits.level_difference) - limits.level_difference) {
      return false;
    }
  }
  return true;
}

/// Whether the landmarks from second `start` of a on pair up, if there are enough to tell.
bool landmarks_agree(const ClipPrint& a, const ClipPrint& b, const Warp& warp, double start,
                     const MatchLimits& limits) {
  const Span span{start, a.seconds};
  const std::size_t loud =
      std::min(count_loud(landmarks_in(a, span)), count_loud(landmarks_in(b, warp.at(span))));
  return loud < kTellingLandmarks || timely_pairs(pairs_along(a, b, warp, span, limits), warp) >=
                                         limits.attack_pair_share * static_cast<double>(loud);
}

Wave read_attack(const Recording& clip) {
  const std::int64_t margin = dsp::kAttackTaps / 2;
  const std::int64_t first = std::llround(clip.fingerprint.attack.start * Recording::kRate) - margin;
  const std::int64_t count =
      std::min<std::int64_t>(std::llround(clip.fingerprint.seconds * Recording::kRate) - first,
                             Attack::kSize * dsp::kAttackDecimation + 2 * margin);
  return dsp::attack_wave(clip.read(first, count), margin);
}

struct AttackSpeed {
  double speed;
  double errors;  ///< between the ripples
};

/// The speeds at which the ripples of two attacks agree, the best first. Waveforms line up only at the exact
/// speed, and the lengths give it.
std::vector<AttackSpeed> attack_speeds(const ClipPrint& a, const ClipPrint& b, double most_errors) {
  std::vector<AttackSpeed> speeds;
  const auto offer = [&](double speed, std::size_t family) {
    const double errors = ripple_errors(a.attack.ripples[family], b.attack.ripples[family]);
    if (errors <= most_errors) speeds.push_back({speed, errors});
  };
  offer(1, 0);
  if (const double speed = b.seconds / a.seconds; speed != 1 && std::abs(speed - 1) <= kMostSpeedChange)
    offer(speed, 1);
  std::ranges::stable_sort(speeds, {}, &AttackSpeed::errors);
  return speeds;
}

/// Whether what is left of a, once b is fitted to it, lasts as added noise does. What a drum machine's
/// controls change fades with the stroke.
bool differ_by_steady_noise(const Wave& a, const Wave& b, double lag, const MatchLimits& limits) {
  const std::size_t count = std::min(a.size(), b.size());
  const Wave moved = resampled(b, lag, 1, count);
  Wave rest(a.begin(), a.begin() + static_cast<std::ptrdiff_t>(count));
  dsp::add_scaled(moved, -dsp::dot(rest, moved) / (dsp::dot(moved, moved) + 1e-12F), rest);
  const std::span<const float> early = std::span(rest).first(count / 2),
                               late = std::span(rest).last(count / 2);
  return dsp::dot(late, late) >= limits.steady_noise_share * dsp::dot(early, early);
}

/// Whether the second half of each has its own hiss, as two recordings of one drum machine do. A copy keeps
/// the hiss of its source, or adds a louder one.
bool have_own_hiss(const Wave& a, const Wave& b, double lag, const MatchLimits& limits) {
  const std::size_t count = std::min(a.size(), b.size());
  const Wave moved = resampled(b, lag, 1, count);
  const auto treble = [](const Wave& wave, std::size_t i) { return wave[i - 1] - 2 * wave[i] + wave[i + 1]; };
  double in_a = 1e-20, in_b = 1e-20, product = 0;
  for (std::size_t i = count / 2 + 1; i + kLateMargin < count; ++i) {
    in_a += treble(a, i) * treble(a, i);
    in_b += treble(moved, i) * treble(moved, i);
    product += treble(a, i) * treble(moved, i);
  }
  return count > 4 * kLateMargin && std::abs(10 * std::log10(in_a / in_b)) < limits.hiss_difference &&
         std::abs(product) < limits.shared_hiss * std::min(in_a, in_b);
}

bool is_coarse(const CopyQuality& quality) { return !quality.lossless || quality.has_few_bits(); }

std::optional<Match> match_attack_waves(const Recording& a, const Recording& b, Wave wave_a, Wave wave_b,
                                        double speed, const MatchLimits& limits) {
  if (speed != 1) {
    const auto count = static_cast<std::size_t>(std::ceil(static_cast<double>(wave_a.size()) * speed));
    if (wave_a.size() == Attack::kSize) wave_b.resize(std::min(wave_b.size(), count));
    wave_a = resampled(wave_a, 0, 1 / speed, std::min(count, Attack::kSize));
  }
  const WavePeak plain = best_lag(wave_a, wave_b), flat = best_lag(flattened(wave_a), flattened(wave_b));
  const bool all_but_equal = plain.correlation >= limits.plain_correlation;
  const WavePeak& peak = all_but_equal ? plain : flat;
  const double offset =
      b.fingerprint.attack.start - speed * a.fingerprint.attack.start + peak.lag / Attack::kRate;
  const bool same_ends =
      std::abs(offset) + std::abs(a.fingerprint.seconds * speed - b.fingerprint.seconds) < kEndsTolerance;
  // What is left over is measured at the lag of the flattened waves, since a bass gives only a broad peak.
  bool agree = false;
  if (flat.correlation >= limits.flat_correlation) {
    agree = all_but_equal || same_ends || decay_alike(wave_a, wave_b, limits);
  } else if (all_but_equal || (same_ends && flat.correlation >= limits.flat_correlation_with_same_ends)) {
    agree = is_coarse(a.quality) || is_coarse(b.quality) ||
            differ_by_steady_noise(wave_a, wave_b, flat.lag, limits);
  }
  const bool own_hiss = std::abs(speed - 1) < kSameSpeed && !is_coarse(a.quality) && !is_coarse(b.quality) &&
                        have_own_hiss(wave_a, wave_b, flat.lag, limits);
  if (!agree || (own_hiss && !all_but_equal)) return std::nullopt;
  std::optional<Match> match =
      plain_candidate(a.fingerprint, b.fingerprint, {offset, speed, peak.correlation}, limits);
  if (match && own_hiss) match->doubt = Doubt::equal_waveforms;  // two roundings of one master have it too
  return match;
}

/// The alignment of the two attacks at this speed, if the fingerprints allow it.
std::optional<ClipAlignment> likely_alignment(const ClipPrint& a, const ClipPrint& b,
                                              const AttackSpeed& attacks, const MatchLimits& limits) {
  const auto [speed, errors] = attacks;
  const Warp warp{b.attack.start - speed * a.attack.start, speed, 12 * std::log2(speed)};
  if (!follows_levels(a, b, warp, limits) || !follows_levels(b, a, warp.inverse(), limits))
    return std::nullopt;
  // Two loops can open on one drum, so what follows the attack must agree by itself.
  for (const double start : {0.0, a.attack.start + Attack::kSize / Attack::kRate}) {
    if (!landmarks_agree(a, b, warp, start, limits)) return std::nullopt;
  }
  return ClipAlignment{warp.offset, speed, 1 - 2 * errors};
}

}  // namespace

std::vector<Probe> attack_probes(const Attack& attack, std::uint32_t number) {
  std::vector<Probe> probes;
  for (std::uint32_t family = 0; family < attack.ripples.size() && !attack.empty(); ++family) {
    const Ripple& ripple = attack.ripples[family];
    std::uint64_t bits = 0;  // the latest band is the lowest bit
    for (int band = ripple.first; band < ripple.first + Ripple::kBands; ++band) {
      bits = bits << 1 | static_cast<std::uint64_t>(ripple[band]);
      if (band + 1 - ripple.first < kRippleProbeBands || band % kRippleProbeStride != 0) continue;
      const std::uint32_t place = 2 * static_cast<std::uint32_t>(band / kRippleProbeStride) + family;
      probes.push_back({place << kRippleKeyBands | static_cast<std::uint16_t>(bits),
                        static_cast<std::uint32_t>(bits >> kRippleKeyBands), number});
    }
  }
  return probes;
}

std::optional<Match> attack_candidate(const ClipPrint& a, const ClipPrint& b, std::size_t rivals,
                                      const MatchLimits& limits) {
  if (a.attack.empty() || b.attack.empty()) return std::nullopt;
  const double most_errors = limits.ripple_errors - limits.ripple_errors_per_doubling * std::log2(1 + rivals);
  for (const AttackSpeed& speed : attack_speeds(a, b, most_errors)) {
    const std::optional<ClipAlignment> alignment = likely_alignment(a, b, speed, limits);
    std::optional<Match> match = alignment ? plain_candidate(a, b, *alignment, limits) : std::nullopt;
    if (!match) continue;
    match->doubt = Doubt::attacks_and_waveforms;
    return match;
  }
  return std::nullopt;
}

std::optional<Match> compare_attacks(const Recording& a, const Recording& b, const MatchLimits& limits) {
  const ClipPrint first = a.fingerprint, second = b.fingerprint;
  const Wave wave_a = read_attack(a), wave_b = read_attack(b);
  if (wave_a.empty() || wave_b.empty()) return std::nullopt;
  for (const AttackSpeed& speed : attack_speeds(first, second, limits.ripple_errors)) {
    if (!likely_alignment(first, second, speed, limits)) continue;
    if (auto match = match_attack_waves(a, b, wave_a, wave_b, speed.speed, limits)) return match;
  }
  return std::nullopt;
}

}  // namespace oddnote::detect
