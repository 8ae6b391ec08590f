#include "audio/beat_histogram.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace oddnote::audio {
namespace {

constexpr double kShortestBeat = 60.0 / 200;  // seconds
constexpr double kLongestBeat = 60.0 / 40;
// A period that falls between two lags is split over both. Smoothing gives it its height back, so that a
// multiple of it which happens to fall on a lag does not win.
constexpr std::array<double, 9> kLagSmoother = {1, 8, 28, 56, 70, 56, 28, 8, 1};
constexpr std::size_t kLagMargin = kLagSmoother.size() / 2;
// Tzanetakis and Cook correlate windows of this many seconds, which lowers long lags in proportion. That
// too ranks a beat above its multiples.
constexpr double kCorrelationWindow = 3;

}  // namespace

BeatHistogram::BeatHistogram(double rate)
    : rate_(rate),
      recent_(static_cast<std::size_t>(std::ceil(kLongestBeat * rate)) + 2 + kLagMargin),
      products_(recent_.size()) {}

void BeatHistogram::push(float onset_strength) {
  // The trend is a mean over about the longest beat; slower swells would lift every lag alike.
  trend_ += (onset_strength - trend_) / static_cast<double>(std::min(++count_, recent_.size()));
  const double value = onset_strength - trend_;
  std::shift_right(recent_.begin(), recent_.end(), 1);
  recent_[0] = value;
  for (std::size_t lag = 0; lag < recent_.size(); ++lag) products_[lag] += value * recent_[lag];
}

std::vector<double> BeatHistogram::smoothed() const {
  std::vector<double> heights(products_.size() - kLagMargin);
  for (std::size_t lag = kLagMargin; lag < heights.size(); ++lag) {
    for (std::size_t i = 0; i < kLagSmoother.size(); ++i) {
      heights[lag] += kLagSmoother[i] * products_[lag - kLagMargin + i];
    }
    heights[lag] *= 1 - static_cast<double>(lag) / (kCorrelationWindow * rate_);
  }
  return heights;
}

std::array<BeatHistogram::Peak, BeatHistogram::kPeaks> BeatHistogram::peaks() const {
  const std::vector<double> heights = smoothed();
  std::vector<Peak> found;
  double total = 0;
  for (auto lag = static_cast<std::size_t>(kShortestBeat * rate_); lag + 1 < heights.size(); ++lag) {
    if (heights[lag] <= 0) continue;
    total += heights[lag];
    const double rise = heights[lag] - heights[lag - 1];
    const double fall = heights[lag] - heights[lag + 1];
    if (rise <= 0 || fall < 0) continue;
    // The top of the parabola through three lags.
    const double shift = (rise - fall) / (2 * (rise + fall));
    found.push_back({(static_cast<double>(lag) + shift) / rate_, heights[lag] + (rise - fall) * shift / 4});
  }
  for (Peak& peak : found) peak.height /= total;
  std::array<Peak, kPeaks> highest;
  std::ranges::partial_sort_copy(found, highest, std::greater(), &Peak::height, &Peak::height);
  return highest;
}

}  // namespace oddnote::audio
