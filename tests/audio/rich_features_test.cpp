#include "audio/rich_features.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/random.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {
namespace {

using RichValues = std::map<std::string, float>;

RichValues rich_features_of(std::span<const float> samples, std::size_t block = 4096) {
  RichFeatures features;
  dsp::Stft stft(kFrameSize, kHop);
  const auto sink = [&](std::span<const float> power) { features.push_frame(power); };
  for (std::size_t begin = 0; begin < samples.size(); begin += block) {
    const auto part = samples.subspan(begin, std::min(block, samples.size() - begin));
    features.push_samples(part);
    stft.push(part, sink);
  }
  if (!samples.empty()) stft.finish(sink);
  const std::vector<float> values = features.finish();
  const std::vector<std::string> names = RichFeatures::names();
  RichValues named;
  for (std::size_t k = 0; k < names.size(); ++k) named[names[k]] = values.at(k);
  EXPECT_EQ(named.size(), values.size());
  return named;
}

// `wave(time, noise)`, over a faint hiss.
template <class Wave>
std::vector<float> rich_sound(double seconds, Wave wave) {
  Random random(1);
  std::vector<float> samples(static_cast<std::size_t>(seconds * kRate));
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = static_cast<float>(0.2 * wave(static_cast<double>(i) / kRate, random.normal()) +
                                    1e-3 * random.normal());
  }
  return samples;
}

double rich_tone(double cycles) { return std::sin(2 * std::numbers::pi * cycles); }

std::vector<float> rich_beats(double seconds) {
  return rich_sound(seconds, [](double t, double noise) {
    return noise * std::exp(-40 * std::fmod(t, 0.4)) + rich_tone(220 * t);
  });
}

TEST(RichFeatures, AreFiniteWhateverTheInput) {
  const float huge = 65536;
  for (const auto& samples : std::vector<std::vector<float>>{{},
                                                             {1},
                                                             std::vector<float>(9000, 0),
                                                             std::vector<float>(9000, 1),
                                                             std::vector<float>(9000, huge),
                                                             std::vector<float>(9000, 1e-30F)}) {
    for (const auto& [name, value] : rich_features_of(samples)) EXPECT_TRUE(std::isfinite(value)) << name;
  }
}

TEST(RichFeatures, IgnoreBlockLengthGainAndBitDepth) {
  std::vector<float> samples = rich_beats(3);
  const RichValues plain = rich_features_of(samples);
  EXPECT_EQ(rich_features_of(samples, 37), plain);
  for (float& sample : samples) sample = std::round(sample * 32768) / 32768 / 10;
  for (const auto& [name, value] : rich_features_of(samples)) {
    EXPECT_NEAR(value, plain.at(name) + (name == "level" ? std::log(0.01) : 0), 0.03) << name;
  }
}

TEST(RichFeatures, ALongClipIsLikeItsPassages) {
  const RichValues passage = rich_features_of(rich_beats(35));
  const RichValues whole = rich_features_of(rich_beats(72));
  for (const std::string name : {"mfcc_2", "beat_26", "grain_3", "bass_share_10", "level"}) {
    EXPECT_NEAR(whole.at(name), passage.at(name), 0.1) << name;
  }
}

TEST(RichFeatures, APassageOfOneFrameHasATexture) {
  const double passage = 1536.0 * kHop / kRate;
  const RichValues longer = rich_features_of(rich_beats(passage + 0.001));
  EXPECT_NEAR(longer.at("tonality_2"), rich_features_of(rich_beats(passage - 0.1)).at("tonality_2"), 0.05);
}

TEST(RichFeatures, AShortClipHasNoLongPeriod) { EXPECT_EQ(rich_features_of(rich_beats(1)).at("beat_30"), 0); }

TEST(RichFeatures, HearBeatAndTremolo) {
  const RichValues hiss = rich_features_of(rich_sound(8, [](double, double noise) { return noise; }));
  EXPECT_GT(rich_features_of(rich_beats(8)).at("beat_26"), 0.6);  // all bands, periods of 0.26 to 0.51 s
  EXPECT_LT(hiss.at("beat_26"), 0.25);
  const RichValues tremolo = rich_features_of(
      rich_sound(8, [](double t, double noise) { return noise * (1 + 0.8 * rich_tone(6 * t)); }));
  EXPECT_GT(tremolo.at("modulation_12"), std::log(0.8));  // the second band, 4 to 8 Hz
}

TEST(RichFeatures, HearTonesVibratoAndIntervals) {
  const auto of = [](auto wave) {
    return rich_features_of(rich_sound(2, [&](double t, double) { return wave(t); }));
  };
  const RichValues steady = of([](double t) { return rich_tone(1000 * t); });
  const RichValues vibrato = of([](double t) { return rich_tone(1000 * t + 0.6 * rich_tone(5 * t)); });
  EXPECT_GT(steady.at("tonality_4"), 3 * steady.at("tonality_7"));
  EXPECT_GT(vibrato.at("glide_size_4"), 2 * steady.at("glide_size_4"));
  for (const double root : {110.0, 139.0}) {
    const RichValues tritone =
        of([&](double t) { return rich_tone(root * t) + rich_tone(std::sqrt(2) * root * t); });
    EXPECT_LT(tritone.at("bass_chord_intervals_1"), 0.2);  // half an octave apart, the two notes cancel
    EXPECT_GT(tritone.at("bass_chord_intervals_2"), 0.6);
  }
}

TEST(RichFeatures, TimeAHitOfATenthOfASecond) {
  std::vector<float> hit =
      rich_sound(0.1, [](double t, double) { return rich_tone(3000 * t) * std::exp(-25 * t); });
  const float step = 64.0F / kRate;
  EXPECT_NEAR(step * std::exp(rich_features_of(hit).at("energy_time_3")), std::log(2) / 50, step);
  std::ranges::reverse(hit);
  EXPECT_NEAR(step * std::exp(rich_features_of(hit).at("attack_time")), 0.096, 2 * step);
}

}  // namespace
}  // namespace oddnote::audio
