#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "audio/beat_tracker.hpp"
#include "audio/chord_tracker.hpp"
#include "audio/chroma_chords.hpp"
#include "core/random.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

std::vector<int> triad_notes(Symbol chord) {
  return {chord % 12, chord % 12 + (chord < 12 ? 4 : 3), chord % 12 + 7};
}

/// One row for each chord; -1 is silence.
Matrix triad_chroma(const std::vector<Symbol>& chords) {
  Matrix chroma(chords.size(), 12);
  for (std::size_t row = 0; row < chords.size(); ++row) {
    if (chords[row] < 0) continue;
    for (const int note : triad_notes(chords[row])) chroma(row, note % 12) = 1;
  }
  return chroma;
}

/// Each chord is struck twice, with two overtones, `detune` semitones from A = 440 Hz.
std::vector<float> struck_triads(const std::vector<Symbol>& chords, double beat, double detune) {
  const auto length = static_cast<std::size_t>(beat * kRate);
  std::vector<float> samples(2 * chords.size() * length);
  for (std::size_t strike = 0; strike < 2 * chords.size(); ++strike) {
    for (const int note : triad_notes(chords[strike / 2])) {
      const double turn = 2 * std::numbers::pi * 440 * std::exp2((note - 21 + detune) / 12) / kRate;
      for (std::size_t i = 0; i < length; ++i) {
        const double phase = turn * static_cast<double>(i);
        const double tone = std::sin(phase) + std::sin(2 * phase) / 2 + std::sin(3 * phase) / 3;
        samples[strike * length + i] +=
            static_cast<float>(0.1 * tone * std::exp(-5.0 * static_cast<double>(i) / kRate));
      }
    }
  }
  return samples;
}

Sequence tracked_chords(const std::vector<float>& samples, Chromagram* chromagram = nullptr) {
  ChordTracker tracker;
  dsp::Stft stft(kFrameSize, kHop);
  const auto sink = [&](std::span<const float> power) { tracker.push_frame(power); };
  tracker.push_samples(samples);
  stft.push(samples, sink);
  stft.finish(sink);
  Sequence chords = tracker.finish();
  if (chromagram != nullptr) *chromagram = tracker.chromagram();
  return chords;
}

TEST(ChromaChords, NameEveryTriad) {
  std::vector<Symbol> chords(24);
  for (Symbol chord = 0; chord < 24; ++chord) chords[chord] = chord;
  const Sequence named = chords_from_chroma(triad_chroma(chords), {});
  EXPECT_EQ(named.symbols, chords);
  EXPECT_TRUE(named.places.empty());
}

TEST(ChromaChords, MergeRepeatsAndPassOverSilenceAndBlips) {
  const std::vector<float> seconds{0, 1, 2, 2.02F, 3, 4, 5};
  const Sequence named = chords_from_chroma(triad_chroma({-1, 0, 7, 0, -1, 21, 21}), seconds);
  EXPECT_THAT(named.symbols, testing::ElementsAre(0, 21));
  EXPECT_THAT(named.places, testing::ElementsAre(1, 4));
  EXPECT_THAT(named.durations, testing::ElementsAre(testing::FloatEq(2), testing::FloatEq(2)));
}

TEST(ChromaChords, RefuseBadTables) {
  EXPECT_THROW(chords_from_chroma(Matrix(3, 11), {}), Error);
  EXPECT_THROW(chords_from_chroma(Matrix(2, 12), std::vector<float>{1}), Error);
  EXPECT_THROW(chords_from_chroma(Matrix(2, 12), std::vector<float>{1, 0}), Error);
  Matrix holed(1, 12);
  holed(0, 3) = NAN;
  EXPECT_THROW(chords_from_chroma(holed, {}), Error);
}

TEST(BeatTracker, FollowsAPulseThroughNoiseAndARest) {
  Random random(1);
  std::vector<float> onsets(1000);
  for (float& value : onsets) value = static_cast<float>(0.2 * random.uniform());
  std::vector<std::size_t> pulse;
  for (std::size_t t = 7; t < onsets.size(); t += 23) {
    pulse.push_back(t);
    if (t < 400 || t > 430) onsets[t] = 1;
  }
  const std::vector<std::size_t> beats = track_beats(onsets, 43);
  ASSERT_EQ(beats.size(), pulse.size());
  for (std::size_t i = 0; i < beats.size(); ++i) EXPECT_NEAR(beats[i], pulse[i], 2);
}

TEST(ChordTracker, HearsAProgressionAtAnyTempoAndTuning) {
  const std::vector<Symbol> chords{0, 21, 5, 7, 16, 10, 14, 7};
  for (const auto& [beat, detune] : {std::pair{0.35, 0.0}, {0.5, 0.42}, {0.7, -0.42}}) {
    const Sequence heard = tracked_chords(struck_triads(chords, beat, detune));
    ASSERT_EQ(heard.symbols, chords) << beat;
    for (std::size_t i = 0; i < chords.size(); ++i) {
      EXPECT_NEAR(heard.places[i], 2 * beat * static_cast<double>(i), 0.08);
    }
  }
}

TEST(Chromagram, KeepsTrebleAndBassApartAtAnyTuning) {
  for (const double detune : {-0.4, 0.0, 0.4}) {
    std::vector<float> samples(3 * kRate);
    for (const int note : {40, 69}) {  // E2 and A4
      const double turn = 2 * std::numbers::pi * 440 * std::exp2((note - 69 + detune) / 12) / kRate;
      for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] += static_cast<float>(0.2 * std::sin(turn * static_cast<double>(i)));
    }
    Chromagram heard;
    tracked_chords(samples, &heard);
    EXPECT_NEAR(heard.frames(), 6, 1);
    const auto frame = std::span(heard.values).subspan(2 * Chromagram::kWidth, Chromagram::kWidth);
    for (std::size_t i = 0; i < frame.size(); ++i)
      EXPECT_NEAR(frame[i], i == 9 || i == 12 + 4 ? 0.9 : 0, 0.1);
  }
}

TEST(Chromagram, OfATableFollowsItsTimesOnAnyScale) {
  Matrix table = triad_chroma({0, 7, 7});
  const Chromagram plain = chromagram_from_chroma(table, std::vector<float>{0.5F, 0.75F, 1.125F});
  ASSERT_EQ(plain.frames(), 3);
  EXPECT_EQ(plain.values[0], 0);
  EXPECT_FLOAT_EQ(2 * plain.values[Chromagram::kWidth], plain.values[Chromagram::kWidth + 7]);
  for (float& value : table.values) value = 30 * value - 60;
  EXPECT_THAT(chromagram_from_chroma(table, std::vector<float>{0.5F, 0.75F, 1.125F}).values,
              testing::Pointwise(testing::FloatNear(1e-5F), plain.values));
  EXPECT_EQ(chromagram_from_chroma(table, {}).frames(), 3);
  EXPECT_THROW(chromagram_from_chroma(table, std::vector<float>{0, 1, 1e30F}), Error);
}

TEST(ChordTracker, HearsNothingInSilence) {
  EXPECT_TRUE(tracked_chords(std::vector<float>(kRate)).symbols.empty());
  EXPECT_TRUE(tracked_chords({}).symbols.empty());
}

}  // namespace
}  // namespace oddnote::audio
