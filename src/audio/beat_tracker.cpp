#include "audio/beat_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/kernels.hpp"

namespace oddnote::audio {
namespace {

// Seconds between beats. Too quick a beat only cuts a chord in two, while too slow a one blends two chords,
// so the preference lies on the quick side.
constexpr double kQuickestBeat = 0.2;
constexpr double kSlowestBeat = 1.0;
constexpr double kPreferredBeat = 0.4;
constexpr double kBeatPreferenceOctaves = 0.8;
constexpr double kBeatTightness =
    50;  // deviations of onset strength, per squared log ratio of interval to period

std::vector<float> standard_onsets(std::span<const float> onsets) {
  const auto count = static_cast<double>(onsets.size());
  const auto mean = static_cast<float>(std::accumulate(onsets.begin(), onsets.end(), 0.0) / count);
  std::vector<float> result(onsets.begin(), onsets.end());
  for (float& value : result) value -= mean;
  const auto deviation = static_cast<float>(std::sqrt(dsp::dot(result, result) / count) + 1e-9);
  for (float& value : result) value /= deviation;
  return result;
}

/// In frames.
std::size_t beat_period(std::span<const float> onsets, double frame_rate) {
  // A period rarely is a whole number of frames, so its peak is shared between neighbouring lags.
  const auto repetition = [&](std::size_t lag) {
    return lag < onsets.size() ? dsp::dot(onsets.first(onsets.size() - lag), onsets.subspan(lag)) : 0;
  };
  auto period = static_cast<std::size_t>(kPreferredBeat * frame_rate);
  double best = 0;
  const auto slowest = static_cast<std::size_t>(kSlowestBeat * frame_rate);
  for (auto lag = static_cast<std::size_t>(kQuickestBeat * frame_rate); lag <= slowest; ++lag) {
    const double away =
        std::log2(static_cast<double>(lag) / frame_rate / kPreferredBeat) / kBeatPreferenceOctaves;
    const double score =
        (repetition(lag) + (repetition(lag - 1) + repetition(lag + 1)) / 2) * std::exp(-away * away / 2);
    if (score <= best) continue;
    best = score;
    period = lag;
  }
  return period;
}

}  // namespace

std::vector<std::size_t> track_beats(std::span<const float> onsets, double frame_rate) {
  if (onsets.empty()) return {};
  const std::vector<float> strength = standard_onsets(onsets);
  const std::size_t period = beat_period(strength, frame_rate);
  std::vector<double> costs(2 * period + 1);
  for (std::size_t gap = 1; gap < costs.size(); ++gap) {
    costs[gap] =
        kBeatTightness * std::pow(std::log(static_cast<double>(gap) / static_cast<double>(period)), 2);
  }

  std::vector<double> totals(strength.size());
  std::vector<std::size_t> gaps(strength.size());  // back to the beat before; 0 at a first beat
  for (std::size_t t = 0; t < totals.size(); ++t) {
    double best = t < period ? 0 : -HUGE_VAL;
    for (std::size_t gap = period / 2; gap < costs.size() && gap <= t; ++gap) {
      if (totals[t - gap] - costs[gap] <= best) continue;
      best = totals[t - gap] - costs[gap];
      gaps[t] = gap;
    }
    totals[t] = best + strength[t];
  }

  const auto last_period = totals.end() - static_cast<std::ptrdiff_t>(std::min(period, totals.size()));
  std::vector<std::size_t> beats{
      static_cast<std::size_t>(std::max_element(last_period, totals.end()) - totals.begin())};
  while (gaps[beats.back()] > 0) beats.push_back(beats.back() - gaps[beats.back()]);
  std::ranges::reverse(beats);
  return beats;
}

}  // namespace oddnote::audio
