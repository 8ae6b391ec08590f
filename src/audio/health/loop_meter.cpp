#include "audio/health/loop_meter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>

#include "dsp/kernels.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {
namespace {

// Covers buffers of 16,384 samples at 44.1 kHz, and one turn of a compact disc.
constexpr double kLongestPeriod = 0.4;
static_assert(3 * kLongestPeriod < SlidingWindow::kSeconds);
// A shorter period is a pitch (above 25 Hz), unless it is exactly the size of a buffer.
constexpr double kShortestPeriod = 0.04;
constexpr std::int64_t kSmallestBuffer = 256;
constexpr double kSearchInterval = 0.5;
constexpr double kTapSpacing = 0.002;
// Leaves room for lossy coding after the fault.
constexpr double kMostMismatch = 0.04;
constexpr double kShortestRun = 1;
// One drum hit repeated is a pattern, unless it takes over from other sound for this long.
constexpr double kShortestRunOfHits = 5;

// 0 where the `count` samples that end `back` ago equal those `lag` earlier, and about 1 where they are
// unrelated or silent.
double mismatch(const SlidingWindow& recent, std::int64_t count, std::int64_t lag, std::int64_t back = 0) {
  constexpr double kFaintest = 1e-7;
  const auto now = recent.last(count, back);
  const auto then = recent.last(count, back + lag);
  if (then.size() != now.size()) return 1;
  const auto [sum, squares] = dsp::moments(now);
  const double both = double(squares) + dsp::dot(then, then);
  const double energy = both - 2 * double(sum) * sum / double(count);
  return energy > kFaintest * double(count) + 1e-3 * both ? (both - 2 * dsp::dot(now, then)) / energy : 1;
}

// How many periods `lag` holds: the most that match nearly as well as it does.
std::int64_t count_periods(const SlidingWindow& recent, std::int64_t lag) {
  constexpr double kHighestPitch = 500;  // a higher note has a multiple of its period below this
  const double limit = 2 * mismatch(recent, lag, lag) + 0.005;
  for (auto count = std::int64_t(kHighestPitch * double(lag) / recent.rate()); count > 1; --count) {
    if (mismatch(recent, lag / 2, (lag + count / 2) / count) < limit &&
        mismatch(recent, lag, (lag + count / 2) / count) < limit) {
      return count;
    }
  }
  return 1;
}

// A chord that happens to repeat sounds a few harmonics of its period. A piece cut from any sound has a seam,
// and sounds nearly all. A harmonic counts if it is stronger than its own change from period to period.
bool sounds_most_harmonics(const SlidingWindow& recent, std::int64_t period) {
  constexpr double kTopHertz = 2000;
  constexpr std::int64_t kMostTried = 32;
  constexpr double kFloor = 3e-8;  // -75 dB
  const auto now = recent.last(2 * period);
  const auto then = recent.last(2 * period, period);
  const auto window = dsp::hann_window(now.size());
  const double floor = kFloor * dsp::dot(now, now) * double(period) / 4;
  const auto top = std::int64_t(kTopHertz * double(period) / recent.rate());
  int balance = 0;
  for (std::int64_t harmonic = 1; harmonic <= top; harmonic += 1 + top / kMostTried) {
    const auto step = std::polar(1.0, 2 * std::numbers::pi * double(harmonic) / double(period));
    std::complex<double> turn = 1, steady, change;
    for (std::size_t i = 0; i < then.size(); ++i, turn *= step) {
      steady += turn * double(window[i] * now[i]);
      change += turn * double(window[i] * (now[i] - then[i]));
    }
    balance += std::norm(steady) > floor + 4 * std::norm(change) ? 1 : -1;
  }
  return balance > 0;
}

// A sampler holds a note by looping many of its waves, joined so that each is like the one before.
// A stuck piece of a note breaks its wave at the seam.
bool is_seamless_note(const SlidingWindow& recent, std::int64_t period) {
  constexpr double kWaveMismatch = 0.15;
  constexpr double kShortestWave = 0.004;  // a higher note has a multiple of its wave above this
  constexpr double kLongestWave = 0.02;
  const std::int64_t longest = std::min(recent.samples_in(kLongestWave), period / 4);
  for (std::int64_t wave = recent.samples_in(kShortestWave); wave <= longest; ++wave) {
    std::int64_t back = 0;
    while (back < period && mismatch(recent, wave, wave, back) < kWaveMismatch) back += wave / 2;
    if (back >= period) return true;
  }
  return false;
}

bool dies_away(std::span<const float> period) {
  constexpr std::size_t kParts = 6;
  constexpr float kDecay = 10;  // in energy
  float least = INFINITY;
  float most = 0;
  for (std::size_t i = 0; i < kParts; ++i) {
    const auto part = period.subspan(i * (period.size() / kParts), period.size() / kParts);
    least = std::min(least, dsp::dot(part, part));
    most = std::max(most, dsp::dot(part, part));
  }
  return most > kDecay * least;
}

}  // namespace

void LoopMeter::follow(const SlidingWindow& recent) {
  const std::int64_t fresh = recent.end() - followed_;
  followed_ = recent.end();
  if (run_ && mismatch(recent, std::max(fresh, run_->lag), run_->lag) > 2 * kMostMismatch) run_.reset();
  if (!run_ && recent.end() >= next_search_) search(recent);
  if (!run_) return;

  Run& run = *run_;
  run.span.end = recent.time_of(recent.end());
  const double seconds = run.span.end - run.span.start;
  if (seconds < std::max(kShortestRun, 3 * double(run.lag) / recent.rate())) return;
  if (run.sound == Sound::unknown) classify(recent, run);
  const bool took_over = run.span.start > kShortestRun && seconds > kShortestRunOfHits;
  const bool stuck = run.sound == Sound::buffer || (run.sound == Sound::hit && took_over);
  if (stuck && seconds > longest_.span.end - longest_.span.start) longest_ = run;
}

// Every period up to the longest has a multiple in the upper half of that range, so only that half is tried.
void LoopMeter::search(const SlidingWindow& recent) {
  const std::int64_t longest = recent.samples_in(kLongestPeriod);
  if (recent.end() - recent.first() < 2 * longest) return;
  next_search_ = recent.end() + recent.samples_in(kSearchInterval);

  // The pattern is taken from the loudest of a few places, since silence matches at any lag.
  const std::int64_t stride = recent.samples_in(kTapSpacing);
  const std::int64_t length = stride * std::int64_t(dsp::kPatternTaps);
  std::span<const float> pattern = recent.last(length);
  for (std::int64_t back = 2 * length; back < longest / 2; back += 2 * length) {
    const auto other = recent.last(length, back);
    if (dsp::dot(other, other) > dsp::dot(pattern, pattern)) pattern = other;
  }
  const auto lag = longest - std::int64_t(dsp::closest_match(pattern.data() - longest, pattern.data(), stride,
                                                             longest / 2 + 1));
  if (mismatch(recent, lag, lag) > kMostMismatch) return;

  std::int64_t length_matched = lag;
  while (mismatch(recent, length_matched + length, lag) < kMostMismatch / 2) length_matched += length;
  run_ = {.span = {recent.time_of(recent.end() - lag - length_matched)}, .lag = lag};
}

void LoopMeter::classify(const SlidingWindow& recent, Run& run) {
  const std::int64_t count = count_periods(recent, run.lag);
  const std::int64_t period = (run.lag + count / 2) / count;
  run.period = double(run.lag) / double(count) / recent.rate();
  const bool buffer_sized =
      period * count == run.lag && period >= kSmallestBuffer && std::has_single_bit(std::uint64_t(period));
  if ((!buffer_sized && run.period < kShortestPeriod) || !sounds_most_harmonics(recent, period) ||
      (!buffer_sized && is_seamless_note(recent, period))) {
    run.sound = Sound::note;
  } else {
    run.sound = !buffer_sized && dies_away(recent.last(period)) ? Sound::hit : Sound::buffer;
  }
}

void LoopMeter::report(Health& health) const {
  health.loop = longest_.span;
  health.loop_period = longest_.period;
}

}  // namespace oddnote::audio
