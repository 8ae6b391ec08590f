#include "audio/chord_tracker.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "audio/beat_tracker.hpp"
#include "audio/chroma_chords.hpp"
#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kPitchFrameSize = 4096;  // 5.4 Hz a bin: a semitone at 90 Hz
constexpr std::size_t kPitchHop = 2 * kHop;
constexpr double kPitchBinHertz = static_cast<double>(kRate) / kPitchFrameSize;
constexpr double kLowestPartial = 60;
constexpr double kHighestPartial = 2000;
// Higher partials are mostly overtones, which follow the instrument and not the chord.
constexpr double kPartialRollOff = 700;
constexpr float kFifthShare = 0.3F;
constexpr double kMiddleC = 261.6256;
constexpr float kPartialRange = 1e-3F;     // power, against the frame's strongest: side lobes lie below it
constexpr float kQuietestPartial = 0.01F;  // the power of a sine at -80 dBFS
constexpr double kQuietBeat = 0.1;         // of the mean weight of partials; about 40 dB down

constexpr std::size_t kOnsetBands = 40;
constexpr double kOnsetHighest = 4000;
constexpr float kOnsetFloor = 1e-4F;

/// Sums pitch bins into the twelve semitones around `tuning`, which is in semitones above A = 440 Hz.
void fold_pitches(const ChordTracker::Pitches& pitches, double tuning, std::span<float> chroma) {
  for (std::size_t bin = 0; bin < pitches.size(); ++bin) {
    const double semitone = 12.0 * static_cast<double>(bin) / ChordTracker::kPitchBins - tuning;
    const double in_tune = std::cos(std::numbers::pi * (semitone - std::round(semitone)));
    chroma[std::lround(semitone + 12) % 12] += pitches[bin] * static_cast<float>(in_tune * in_tune);
  }
}

/// A note's third partial sounds a fifth above it. Left in, it makes C major look like E minor.
void remove_fifths(std::span<float> chroma) {
  std::array<float, 12> heard{};
  std::ranges::copy(chroma, heard.begin());
  for (std::size_t pitch = 0; pitch < 12; ++pitch) {
    chroma[pitch] = std::max(0.0F, heard[pitch] - kFifthShare * heard[(pitch + 5) % 12]);
  }
}

}  // namespace

ChordTracker::ChordTracker()
    : stft_(kPitchFrameSize, kPitchHop), last_bands_(kOnsetBands, std::log(kOnsetFloor)) {}

void ChordTracker::push_samples(std::span<const float> samples) {
  stft_.push(samples, [this](std::span<const float> power) { add_pitches(power); });
}

void ChordTracker::push_frame(std::span<const float> power) {
  static const dsp::MelBank bank(kRate, kFrameSize, kOnsetBands, 0, kOnsetHighest);
  std::array<float, kOnsetBands> bands{};
  bank.apply(power, bands);
  dsp::log(bands, kOnsetFloor, bands);
  float rise = 0;
  for (std::size_t k = 0; k < kOnsetBands; ++k) rise += std::fmax(0.0F, bands[k] - last_bands_[k]);
  onsets_.push_back(rise);
  std::ranges::copy(bands, last_bands_.begin());
}

void ChordTracker::add_pitches(std::span<const float> power) {
  constexpr auto kFirst = static_cast<std::size_t>(kLowestPartial / kPitchBinHertz);
  constexpr auto kEnd = static_cast<std::size_t>(kHighestPartial / kPitchBinHertz);
  const float floor = std::max(kQuietestPartial, kPartialRange * std::ranges::max(power.first(kEnd)));
  Pitches& pitches = pitches_.emplace_back();
  for (std::size_t bin = kFirst; bin < kEnd; ++bin) {
    if (power[bin] <= floor || power[bin] <= power[bin - 1] || power[bin] < power[bin + 1]) continue;
    // Under a Hann window, the magnitudes around a peak give its frequency exactly.
    const double below = std::sqrt(power[bin - 1]);
    const double peak = std::sqrt(power[bin]);
    const double above = std::sqrt(power[bin + 1]);
    const double hertz =
        (static_cast<double>(bin) + 2 * (above - below) / (below + 2 * peak + above)) * kPitchBinHertz;
    if (!std::isfinite(hertz)) continue;
    const double weight = std::sqrt(peak) / (1 + std::pow(hertz / kPartialRollOff, 2));
    const double octaves = std::log2(hertz / kMiddleC);
    tuning_ += std::polar(weight, 2 * std::numbers::pi * 12 * octaves);
    const double place = (octaves - std::floor(octaves)) * kPitchBins;
    const double upper = place - std::floor(place);
    pitches[static_cast<std::size_t>(place) % kPitchBins] += static_cast<float>(weight * (1 - upper));
    pitches[(static_cast<std::size_t>(place) + 1) % kPitchBins] += static_cast<float>(weight * upper);
  }
}

Sequence ChordTracker::finish() {
  stft_.finish([this](std::span<const float> power) { add_pitches(power); });
  std::vector<std::size_t> beats = track_beats(onsets_, static_cast<double>(kRate) / kHop);
  if (beats.empty() || beats.front() > 0) beats.insert(beats.begin(), 0);
  const double tuning = std::arg(tuning_) / (2 * std::numbers::pi);

  Matrix chroma(beats.size(), 12);
  std::size_t beat = 0;
  for (std::size_t frame = 0; frame < pitches_.size(); ++frame) {
    // A long window hears a note before its onset, and the note before rings on; the two about cancel.
    while (beat + 1 < beats.size() && beats[beat + 1] * kHop < frame * kPitchHop) ++beat;
    fold_pitches(pitches_[frame], tuning, chroma.row(beat));
  }

  const auto total = [](std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
  };
  const double quiet = kQuietBeat * total(chroma.values) / static_cast<double>(beats.size());
  std::vector<float> seconds;
  for (std::size_t row = 0; row < beats.size(); ++row) {
    if (total(chroma.row(row)) < quiet) std::ranges::fill(chroma.row(row), 0.0F);
    remove_fifths(chroma.row(row));
    seconds.push_back(static_cast<float>(beats[row] * kHop) / kRate);
  }
  return chords_from_chroma(chroma, seconds);
}

}  // namespace oddnote::audio
