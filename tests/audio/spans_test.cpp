#include "audio/spans.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "audio/mono_reader.hpp"
#include "audio/preview.hpp"
#include "audio/probe.hpp"
#include "audio/summarize.hpp"
#include "audio/tracks.hpp"
#include "io/bytes.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

using testing::HasSubstr;

TEST(Spans, SoundAsTheSameSamplesInAFileOfTheirOwn) {
  const Track track = medley(12), part(track.begin() + 3 * kRate, track.begin() + 5 * kRate);
  const std::string long_wav = float_wav({track}), short_wav = float_wav({part});
  const io::BytesInMemory recording(long_wav), clip(short_wav);
  const Summarizer summarize(FeatureSet::rich, "");
  const std::vector<Span> spans = {{10, INFINITY}, {3, 5}, {13, 14}, {2, 4}, {5, 5}};
  const auto summaries = summarize(recording, spans);
  EXPECT_EQ(summaries[1].features, summarize(clip).features);
  EXPECT_EQ(summaries[0].info.seconds, 2);
  EXPECT_THAT(summaries[2].error, HasSubstr("the recording ends at 12"));
  EXPECT_THAT(summaries[4].error, HasSubstr("holds no sound"));

  EXPECT_EQ(MonoReader(recording, spans[1]).read(-100, 3 * kRate), MonoReader(clip).read(-100, 3 * kRate));
  const Preview preview = make_preview(recording, {0.5, 8}, {.span = spans[1]});
  EXPECT_NEAR(preview.start, 0.5, 1e-3);
  EXPECT_NEAR(preview.seconds, 1.5, 1e-3);
  EXPECT_DOUBLE_EQ(probe(recording).seconds, 12);
}

TEST(Channels, SoundAsTheSameSamplesInAFileOfTheirOwn) {
  const Track left = hiss(3), right = medley(3);
  const std::string stereo_wav = float_wav({left, right}), mono_wav = float_wav({right});
  const io::BytesInMemory stereo(stereo_wav), mono(mono_wav);
  const Summarizer summarize(FeatureSet::rich, "");
  const std::vector<Span> spans = {{1, 2.5}};
  EXPECT_EQ(summarize(stereo, 1).features, summarize(mono).features);
  EXPECT_EQ(summarize(stereo, 1).info.channels, 1);
  EXPECT_EQ(summarize(stereo, spans, 1)[0].features, summarize(mono, spans)[0].features);
  EXPECT_EQ(MonoReader(stereo, {}, 0).read(0, 3 * kRate), left);
  EXPECT_EQ(make_preview(stereo, {0, 1}, {.channel = 1}).bytes, make_preview(mono, {0, 1}).bytes);
  EXPECT_THROW(summarize(stereo, 2), Error);
}

TEST(Spans, MoreThanCanBeOpenAtOnceAreAllHeard) {
  struct Counter : Listener {
    void push(Block& block) override { sum += block.channel(0)[0]; }
    ClipSummary finish(StreamFacts facts) override { return {.info = facts.info, .features = {sum}}; }
    float sum = 0;
  };
  constexpr std::size_t kFrames = 1100 * Block::kFrames;  // longer than one window
  std::string wav = float_wav({Track(4, 1.0F)}), samples = wav.substr(44);
  while (samples.size() < 4 * kFrames) samples += samples;
  wav = wav.substr(0, 40) + std::string(4, '\xFF') + samples.substr(0, 4 * kFrames);
  std::vector<Span> spans = {{0, 1}};
  for (int i = 0; i < 300; ++i) spans.push_back({0.5 + 186 * double(i > 0) + i / 300.0, 191 + i / 300.0});
  const auto summaries =
      summarize_spans(io::BytesInMemory(wav), spans, [] { return std::make_unique<Counter>(); });
  for (std::size_t i = 0; i < spans.size(); ++i) {
    EXPECT_NEAR(summaries[i].info.seconds, spans[i].end - spans[i].start, 1e-4);
    EXPECT_EQ(summaries[i].features.at(0), std::ceil(summaries[i].info.seconds * kRate / Block::kFrames));
  }
}

}  // namespace
}  // namespace oddnote::audio
