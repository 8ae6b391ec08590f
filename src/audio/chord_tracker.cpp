#include "audio/chord_tracker.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "audio/beat_tracker.hpp"
#include "audio/chroma_chords.hpp"
#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kPitchHop = 2 * kHop;
constexpr std::size_t kChromagramStride = 2;  // it has no beats to follow, so every other frame is enough
constexpr double kLowestPartial = 60;
constexpr double kHighestPartial = 2000;
// Higher partials are mostly overtones, which follow the instrument and not the chord.
constexpr float kPartialRollOff = 700;
constexpr float kFifthShare = 0.3F;
constexpr float kPartialRange = 1e-3F;     // power, against the frame's strongest: side lobes lie below it
constexpr float kQuietestPartial = 0.01F;  // the power of a sine at -80 dBFS
constexpr double kQuietBeat = 0.1;         // of the mean weight of partials; about 40 dB down

constexpr std::size_t kOnsetBands = 40;
constexpr double kOnsetHighest = 4000;
constexpr float kOnsetFloor = 1e-4F;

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
  if (pitches_.size() % kChromagramStride == 0) registers_.add_frame(power);
  constexpr auto kEnd = static_cast<std::size_t>(kHighestPartial / kRate * kPitchFrameSize);
  const float floor = std::max(kQuietestPartial, kPartialRange * std::ranges::max(power.first(kEnd)));
  PitchBins& pitches = pitches_.emplace_back();
  for (const Partial& partial : find_partials(power, kLowestPartial, kHighestPartial, floor)) {
    const float height = partial.hertz / kPartialRollOff;
    const float weight = std::sqrt(partial.magnitude) / (1 + height * height);
    const float octaves = partial.octaves();
    tuning_ += std::polar(weight, 2 * std::numbers::pi_v<float> * 12 * octaves);
    pitches.add(octaves, weight);
  }
}

Tuning ChordTracker::tuning() const { return Tuning(std::arg(tuning_) / (2 * std::numbers::pi)); }

Chromagram ChordTracker::chromagram() const {
  return registers_.finish(tuning(), static_cast<double>(kChromagramStride * kPitchHop) / kRate);
}

Sequence ChordTracker::finish() {
  stft_.finish([this](std::span<const float> power) { add_pitches(power); });
  std::vector<std::size_t> beats = track_beats(onsets_, static_cast<double>(kRate) / kHop);
  if (beats.empty() || beats.front() > 0) beats.insert(beats.begin(), 0);
  const Tuning classes = tuning();

  Matrix chroma(beats.size(), 12);
  std::size_t beat = 0;
  for (std::size_t frame = 0; frame < pitches_.size(); ++frame) {
    // A long window hears a note before its onset, and the note before rings on; the two about cancel.
    while (beat + 1 < beats.size() && beats[beat + 1] * kHop < frame * kPitchHop) ++beat;
    classes.fold(pitches_[frame], chroma.row(beat));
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
