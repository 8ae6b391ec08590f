#include "detect/repeats/sample_alignment.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>

#include "dsp/fft.hpp"
#include "dsp/kernels.hpp"
#include "dsp/stft.hpp"

namespace oddnote::detect {
namespace {

constexpr std::ptrdiff_t kAnchorSize = 4096;
constexpr std::ptrdiff_t kCorrelationSize = kAnchorSize + 2 * kLagDoubt;
constexpr std::ptrdiff_t kMostAnchors = 8;
// From 50 Hz to 3 kHz, which every copy has. Over an anchor, a speed that is half a step off turns the
// highest of these by a fifth of a cycle.
constexpr std::size_t kFirstCorrelatedBin = 18;
constexpr std::size_t kCorrelatedBinsEnd = 1115;
constexpr double kSpeedStep = 0.0015;
constexpr double kClearPeak = 0.4;  // unrelated sounds reach about 0.1, and equal ones 0.8
constexpr double kClearlyBetter = 1.1;
constexpr double kLeastSecondShift = 256;

/// The cross-correlation of a stretch of a with b, around a line.
class Anchor {
 public:
  Anchor(const Wave& a, const Wave& b, std::ptrdiff_t first, SampleLine line)
      : centre_(double(first) + double(std::min(kAnchorSize, std::ssize(a))) / 2), speed_(line.speed) {
    if (line.speed == 1) line.offset = std::round(line.offset);
    origin_ = line.at(centre_ - kLagDoubt);
    correlate(tapered(along_line(a, {}, first, kAnchorSize)),
              tapered(along_line(b, line, first - kLagDoubt, kCorrelationSize)));
  }

  double centre() const { return centre_; }

  /// The correlation if the centre belongs at this place of b.
  double height(double place) const {
    const std::ptrdiff_t lag = std::lround((place - origin_) / speed_);
    return lag >= 0 && lag < std::ssize(heights_) ? heights_[lag] : 0;
  }

  /// The place with the highest, as the top of a parabola.
  double peak() const {
    const auto top = std::max_element(heights_.begin() + 1, heights_.end() - 1);
    const double bend = 2 * top[0] - top[-1] - top[1];
    const double shift = bend > 0 ? std::clamp((top[1] - top[-1]) / (2 * bend), -0.5, 0.5) : 0;
    return origin_ + speed_ * (double(top - heights_.begin()) + shift);
  }

  /// The distance from `place` to the highest correlation that is not near it.
  double second_shift(double place) const {
    double shift = kLeastSecondShift;
    float highest = 0;
    for (std::size_t lag = 0; lag < heights_.size(); ++lag) {
      const double distance = origin_ + speed_ * double(lag) - place;
      if (heights_[lag] <= highest || std::abs(distance) < kLeastSecondShift) continue;
      highest = heights_[lag];
      shift = distance;
    }
    return shift;
  }

 private:
  static Wave tapered(Wave wave) {
    static const std::vector<float> window = dsp::hann_window(512);
    for (std::size_t i = 0; i < window.size() / 2; ++i) {
      wave[i] *= window[i];
      wave[wave.size() - 1 - i] *= window[i];
    }
    return wave;
  }

  // Whitening keeps the partials of a held note from hiding the noise between them, which has only one lag.
  // The transform of the real less the imaginary part (Hartley's) is its own inverse.
  void correlate(const Wave& a, const Wave& b) {
    thread_local dsp::RealFft fft(kCorrelationSize);
    const auto first = fft.forward(a).first(kCorrelatedBinsEnd);
    const std::vector<std::complex<float>> of_a(first.begin(), first.end());
    const auto of_b = fft.forward(b);
    Wave hartley(kCorrelationSize);
    double total = 1e-20;
    for (std::size_t k = kFirstCorrelatedBin; k < kCorrelatedBinsEnd; ++k) {
      std::complex<double> cross = std::conj(std::complex<double>(of_a[k])) * std::complex<double>(of_b[k]);
      const double size = std::sqrt(std::norm(cross)) + 1e-30;
      const double weight = std::sqrt(std::sqrt(size));
      cross *= weight / size;
      total += 2 * weight;
      hartley[k] = float(cross.real() - cross.imag());
      hartley[kCorrelationSize - k] = float(cross.real() + cross.imag());
    }
    for (const std::complex<float> sum : fft.forward(hartley).first(2 * kLagDoubt + 1))
      heights_.push_back(float(std::abs(sum.real() - sum.imag()) / total));
  }

  double centre_;
  double speed_;
  double origin_ = 0;  ///< the place of the first height
  Wave heights_;
};

/// The start of the loudest stretch in each of a few parts of `a`, the loudest of all first.
std::vector<std::ptrdiff_t> anchor_places(const Wave& a) {
  const std::ptrdiff_t parts = std::clamp<std::ptrdiff_t>(std::ssize(a) / kAnchorSize, 1, kMostAnchors);
  const std::ptrdiff_t last = std::max<std::ptrdiff_t>(std::ssize(a) - kAnchorSize, 0);
  const auto energy = [&](std::ptrdiff_t first) {
    const auto stretch = std::span(a).subspan(first, std::min(kAnchorSize, std::ssize(a)));
    return dsp::dot(stretch, stretch);
  };
  std::vector<std::ptrdiff_t> places;
  for (std::ptrdiff_t part = 0; part < parts; ++part) {
    std::vector<std::ptrdiff_t> starts;
    for (auto first = last * part / parts; first <= last * (part + 1) / parts; first += kAnchorSize / 4)
      starts.push_back(first);
    places.push_back(std::ranges::max(starts, {}, energy));
  }
  std::ranges::stable_sort(places, std::greater{}, energy);
  return places;
}

/// Of the lines through the peaks of one or two anchors, the one along which all of them correlate best.
SampleAlignment fit_anchors(const Wave& a, const Wave& b, std::span<const std::ptrdiff_t> places,
                            SampleLine guess) {
  std::vector<Anchor> anchors;
  std::vector<double> peaks;
  for (const std::ptrdiff_t first : places) peaks.push_back(anchors.emplace_back(a, b, first, guess).peak());
  SampleAlignment best{guess};
  const auto offer = [&](std::size_t through, double speed) {
    if (std::abs(speed - 1) * double(a.size()) < 1) speed = 1;
    const SampleLine line{peaks[through] - speed * anchors[through].centre(), speed};
    double score = 0;
    for (const Anchor& anchor : anchors) score += anchor.height(line.at(anchor.centre()));
    score *= (speed == 1 ? kClearlyBetter : 1) / double(anchors.size());
    if (score > best.score) best = {.line = line, .score = score};
  };
  for (std::size_t i = 0; i < anchors.size(); ++i) {
    offer(i, guess.speed);
    for (std::size_t j = 0; j < i; ++j) {
      const double apart = anchors[i].centre() - anchors[j].centre();
      if (std::abs(apart) < kAnchorSize / 2.0) continue;
      const double speed = (peaks[i] - peaks[j]) / apart;
      if (std::abs(speed - guess.speed) < 2 * kSpeedStep) offer(i, speed);
    }
  }
  best.second_shift = anchors[0].second_shift(best.line.at(anchors[0].centre()));
  return best;
}

}  // namespace

Wave along_line(const Wave& b, SampleLine line, std::ptrdiff_t first, std::size_t count) {
  if (line.speed != 1) return resampled(b, line.at(double(first)), line.speed, count);
  first += std::lround(line.offset);
  Wave moved(count);
  const std::ptrdiff_t begin = std::max<std::ptrdiff_t>(first, 0);
  const std::ptrdiff_t end = std::min(first + std::ssize(moved), std::ssize(b));
  if (begin < end) std::copy(b.begin() + begin, b.begin() + end, moved.begin() + (begin - first));
  return moved;
}

SampleAlignment align_samples(const Wave& a, const Wave& b, SampleLine guess, double speed_doubt) {
  const std::vector<std::ptrdiff_t> places = anchor_places(a);
  const double middle = double(a.size()) / 2;
  const auto turned = [&](double speed) { return SampleLine{guess.at(middle) - speed * middle, speed}; };
  SampleAlignment best{guess};
  const auto is_clear_at = [&](double speed) {
    const SampleAlignment fitted = fit_anchors(a, b, places, turned(speed));
    if (fitted.score > best.score) best = fitted;
    return best.score > kClearPeak;
  };
  if (guess.speed != 1 && std::abs(guess.speed - 1) <= speed_doubt) is_clear_at(1);
  if (is_clear_at(guess.speed)) return best;

  const auto steps = int(std::lround(speed_doubt / kSpeedStep));
  SampleAlignment likeliest{guess};
  for (int step = -steps; step <= steps && steps > 0; ++step) {
    const SampleAlignment fitted =
        fit_anchors(a, b, std::span(places).first(1), turned(guess.speed + step * kSpeedStep));
    if (fitted.score > likeliest.score) likeliest = fitted;
  }
  if (likeliest.line.speed != guess.speed) is_clear_at(likeliest.line.speed);
  return best;
}

}  // namespace oddnote::detect
