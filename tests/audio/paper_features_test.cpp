// tests/cli/test_paper_audio.py compares the spectral features with librosa.
#include "audio/paper_features.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/random.hpp"

namespace oddnote::audio {
namespace {

std::map<std::string, float> paper_features_of(std::span<const float> samples, std::size_t block = 4096) {
  PaperFeatures analyser;
  for (std::size_t at = 0; at < samples.size(); at += block) {
    analyser.push_samples(samples.subspan(at, std::min(block, samples.size() - at)));
  }
  const std::vector<float> values = analyser.finish();
  const std::vector<std::string> names = PaperFeatures::names();
  EXPECT_EQ(values.size(), names.size());
  std::map<std::string, float> features;
  for (std::size_t i = 0; i < values.size(); ++i) features[names.at(i)] = values[i];
  return features;
}

// The same burst of noise, dying away in 30 ms, on each beat.
std::vector<float> paper_click_track(double tempo, double seconds) {
  std::vector<float> samples(static_cast<std::size_t>(seconds * kRate));
  for (int beat = 0; beat * 60 / tempo < seconds; ++beat) {
    Random random(1);
    const auto start = static_cast<std::size_t>(beat * 60 / tempo * kRate);
    for (std::size_t i = start; i < std::min(start + 700, samples.size()); ++i) {
      samples[i] =
          static_cast<float>(0.2 * random.normal() * std::exp(static_cast<double>(i - start) / -150));
    }
  }
  return samples;
}

TEST(PaperFeatures, FindTheTempoOfClickTracks) {
  for (const double tempo : {42, 60, 77, 90, 104, 120, 133, 147, 165, 181, 197}) {
    auto features = paper_features_of(paper_click_track(tempo, 20));
    EXPECT_NEAR(60 / features["beat_p0"], tempo, 0.005 * tempo);
    EXPECT_NEAR(features["beat_rp1"], tempo > 80 ? 2 : 0, 0.01) << tempo;
    EXPECT_GT(features["beat_a0"], features["beat_a1"]);
  }
}

TEST(PaperFeatures, DoNotDependOnBlockLength) {
  const std::vector<float> samples = paper_click_track(100, 3);
  EXPECT_EQ(paper_features_of(samples, 37), paper_features_of(samples, samples.size()));
}

TEST(PaperFeatures, AreFiniteForShortAndSilentClips) {
  for (const auto& samples : {paper_click_track(60, 0.1), std::vector<float>(kRate), std::vector<float>(1, 1),
                              std::vector<float>()}) {
    const auto features = paper_features_of(samples);
    EXPECT_EQ(features.size(), 76);
    for (const auto& [name, value] : features) EXPECT_TRUE(std::isfinite(value)) << name;
  }
}

}  // namespace
}  // namespace oddnote::audio
