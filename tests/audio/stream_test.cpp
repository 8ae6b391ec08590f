#include "audio/stream.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>

#include "audio/mono_reader.hpp"
#include "audio/preview.hpp"
#include "audio/tracks.hpp"
#include "core/parallel.hpp"
#include "io/file.hpp"
#include "oddnote/error.hpp"
#include "support/temp_folder.hpp"

namespace oddnote::audio {
namespace {

using testing::HasSubstr;

Track scaled(Track track, float gain) {
  for (float& sample : track) sample *= gain;
  return track;
}

struct Recorder : Analyser {
  void push_samples(std::span<const float> block) override {
    samples.insert(samples.end(), block.begin(), block.end());
  }
  void push_frame(std::span<const float> power) override {
    ++frames;
    finite = finite && std::ranges::all_of(power, [](float value) { return std::isfinite(value); });
  }
  Track samples;
  std::size_t frames = 0;
  bool finite = true;
};

class Stream : public testing::Test {
 protected:
  StreamFacts hear(const std::string& bytes) {
    recorder = {};
    const std::array<Analyser*, 1> analysers{&recorder};
    return stream_audio(io::InputFile(temp.write("clip", bytes)), analysers);
  }
  Health health_of(const Track& track) { return hear(float_wav({track})).health; }
  std::string refusal(const std::string& bytes) {
    try {
      hear(bytes);
    } catch (const Error& error) {
      return error.what();
    }
    return "accepted";
  }

  TempFolder temp;
  Recorder recorder;
};

TEST_F(Stream, PassesOnEverySampleAndFrame) {
  const Track track = medley(1);
  const StreamFacts facts = hear(float_wav({track}));
  EXPECT_EQ(recorder.samples, track);
  EXPECT_EQ(recorder.frames, 1 + track.size() / kHop);
  EXPECT_EQ(facts.info.container + "/" + facts.info.codec, "wav/pcm_f32le");
  EXPECT_EQ(facts.info.seconds, 1);
  EXPECT_FALSE(facts.info.cut_short);
  hear(float_wav({{0.5F}}));
  EXPECT_EQ(recorder.frames, 1);
}

TEST_F(Stream, NamesWhatAnUnreadableFileIs) {
  const std::string wav = float_wav({medley(1)});
  const std::string tag("ID3\3\0\0\0\0\0\4abcd", 14);
  EXPECT_THAT(refusal(""), HasSubstr("zero bytes"));
  EXPECT_THAT(refusal(tag), HasSubstr("tag but no audio"));
  EXPECT_THAT(refusal(tag + std::string(500, '\0')), HasSubstr("tag but no audio"));
  EXPECT_THAT(refusal("<!DOCTYPE html><html>404</html>"), HasSubstr("web page"));
  EXPECT_THAT(refusal("{\"error\": \"denied\"}\n"), HasSubstr("text"));
  EXPECT_THAT(refusal("version https://git-lfs.github.com/spec/v1\n"), HasSubstr("LFS"));
  EXPECT_THAT(refusal(wav.substr(44)), HasSubstr("no header"));
  EXPECT_THAT(refusal(wav.substr(0, 30)), HasSubstr("header is broken"));
  EXPECT_THAT(refusal(wav.substr(0, 44)), HasSubstr("no audio that can be decoded"));
  EXPECT_THAT(refusal(float_wav({medley(1)}, 2)), HasSubstr("2 Hz is outside the limits"));
}

TEST_F(Stream, FollowsNoPlaylistAndWaitsOnNoPipe) {
  const auto real = temp.write("real.wav", float_wav({medley(1)}));
  EXPECT_THAT(refusal("ffconcat version 1.0\nfile real.wav\n"), HasSubstr("playlist"));
  EXPECT_THAT(refusal("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n" + real.string() + "\n"),
              HasSubstr("playlist"));
  const auto pipe = temp.path() / "pipe.wav";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  EXPECT_THROW(stream_audio(io::InputFile(pipe), {}), Error);
  EXPECT_TRUE(looks_like_audio(io::InputFile(real)));
  EXPECT_FALSE(looks_like_audio(io::InputFile(temp.write("README", "ID3 tags are welcome"))));
  EXPECT_FALSE(looks_like_audio(io::InputFile(temp.write("utf-16", std::string("\xFF\xFEi\0d\0", 6)))));
}

TEST_F(Stream, TellsACutWavFromOneOfUnknownSize) {
  std::string wav = float_wav({medley(2)});
  const auto cut = hear(wav.substr(0, 44 + 4 * kRate)).info;
  EXPECT_TRUE(cut.cut_short);
  EXPECT_EQ(cut.declared_seconds, 2);
  EXPECT_EQ(cut.seconds, 1);
  for (const char* size : {"\0\0\0\0", "\xFF\xFF\xFF\xFF", "\0\xF0\xFF\x7F"}) {
    const auto info = hear(wav.replace(40, 4, size, 4)).info;
    EXPECT_FALSE(info.cut_short);
    EXPECT_EQ(info.seconds, 2);
  }
}

TEST_F(Stream, ReadsPastAStaleSizeButNotIntoTagsOrPadding) {
  const std::string whole = float_wav({medley(2)});
  const std::string opening = float_wav({medley(0.5)}).substr(0, 44);
  const auto stale = hear(opening + whole.substr(44)).info;
  EXPECT_EQ(stale.seconds, 2);
  EXPECT_NEAR(stale.understated_seconds, 0.5, 1e-6);
  const std::string filler(20000, 'x');
  for (const std::string& after :
       {std::string("iXML\x20\x4E\0\0", 8) + filler, "ID3" + filler, std::string(20000, '\0')}) {
    const auto info = hear(whole + after).info;
    EXPECT_EQ(info.seconds, 2);
    EXPECT_EQ(info.understated_seconds, 0);
  }
}

TEST_F(Stream, MeasuresTheBitsBandwidthAndChannelsInUse) {
  Track noise = hiss(1);
  EXPECT_EQ(health_of(noise).fidelity.bits, 24);
  for (const int bits : {16, 8}) {
    for (float& sample : noise) sample = std::ldexp(std::round(std::ldexp(sample, bits - 1)), 1 - bits);
    const Fidelity fidelity = health_of(noise).fidelity;
    EXPECT_EQ(fidelity.bits, bits);
    EXPECT_EQ(fidelity.bandwidth, kRate / 2.0);
    EXPECT_FALSE(fidelity.filtered);
  }
  const Track below_4500 = track_of(0.5, [](double t) {
    double sum = 0;
    for (int k = 1; k <= 150; ++k) sum += 0.005 * sine_at(30 * k, t + k * 0.37e-3 * k);
    return sum;
  });
  const Fidelity filtered = health_of(below_4500).fidelity;
  EXPECT_NEAR(filtered.bandwidth, 4500, 100);
  EXPECT_EQ(filtered.source_bits(), 16);

  const Track other = hiss(1, 2);
  EXPECT_EQ(hear(float_wav({noise, other})).health.fidelity.channels, 2);
  EXPECT_EQ(hear(float_wav({noise, scaled(noise, 0.5F), Track(noise.size())})).health.fidelity.channels, 1);
}

TEST_F(Stream, GivesAnyStretchOfTheMix) {
  const Track track = medley(4);
  const io::InputFile file(temp.write("clip", float_wav({track})));
  for (const int first : {-100, 3 * kRate / 2}) {
    MonoReader reader(file);
    for (const int start : {first, first + 500, 4 * kRate - 300}) {
      const Track stretch = reader.read(start, 1000);
      for (int i = 0; i < 1000; ++i)
        ASSERT_EQ(stretch[i], start + i >= 0 && start + i < 4 * kRate ? track[start + i] : 0)
            << start << ' ' << i;
    }
  }
}

TEST_F(Stream, NoLayoutDrainsTheMix) {
  const Track track = medley(1);
  const Track nothing(track.size());
  EXPECT_NEAR(hear(float_wav({track, scaled(track, -1)})).health.correlation, -1, 1e-5);
  EXPECT_EQ(recorder.samples, track);
  EXPECT_EQ(hear(float_wav({nothing, track})).health.balance, 0);
  EXPECT_EQ(recorder.samples, track);
  hear(float_wav({nothing, nothing, track, nothing, nothing, nothing}));
  EXPECT_EQ(recorder.samples, track);

  const Track other = hiss(1, 2);
  hear(float_wav({track, other}));
  for (std::size_t i = 0; i < track.size(); ++i)
    ASSERT_FLOAT_EQ(recorder.samples[i], (track[i] + other[i]) / 2);
}

TEST_F(Stream, KeepsNonFiniteSamplesFromAnalysers) {
  Track track = medley(1);
  track[kRate / 2] = NAN;
  track[20000] = -INFINITY;
  track[21000] = 3e38F;
  const Health health = hear(float_wav({track}, 2 * kRate)).health;
  EXPECT_EQ(health.non_finite.count, 2);
  EXPECT_DOUBLE_EQ(health.non_finite.first.start, 0.25);
  EXPECT_TRUE(recorder.finite);
  EXPECT_TRUE(health_of(Track(1000, 0.25F)).silent());
}

TEST_F(Stream, DigestsEveryChannelAndTheRate) {
  const Track left = medley(1), right = hiss(1);
  Track nudged = right;
  nudged.back() += 1e-6F;
  const auto digest = [&](const std::string& wav) { return hear(wav).health.samples_digest; };
  const std::string wav = float_wav({left, right});
  EXPECT_EQ(digest(wav), digest(wav + "TAG" + std::string(125, ' ')));
  for (const std::string& other :
       {float_wav({right, left}), float_wav({left, nudged}), float_wav({left, right}, 8000)})
    EXPECT_NE(digest(wav), digest(other));
}

TEST_F(Stream, CanBeCancelled) {
  Monitor monitor;
  monitor.cancelled = [] { return true; };
  EXPECT_THROW(run_with(1, monitor, [&] { health_of(medley(1)); }), Cancelled);
}

TEST_F(Stream, MeasuresClippingAtAnyLevelButNotInRoundOrSquareWaves) {
  Track track = scaled(hiss(2), 10);
  for (float& sample : track) sample = 0.3F * std::clamp(sample, -1.2816F, 1.2816F);  // a fifth of a normal
  EXPECT_NEAR(health_of(track).clipped_share, 0.2, 0.015);
  EXPECT_LT(health_of(track_of(2, [](double t) { return sine_at(55, t); })).clipped_share, 0.01);
  EXPECT_EQ(health_of(track_of(2, [](double t) { return sine_at(55, t) > 0 ? 0.5 : -0.5; })).clipped_share,
            0);
}

TEST_F(Stream, TellsDropoutsFromRests) {
  Track track = medley(4);
  for (const int at : {22050, 40900, 70000}) std::fill_n(track.begin() + at, 441, 0.0F);
  const Events dropouts = health_of(track).dropouts;
  EXPECT_EQ(dropouts.count, 3);
  EXPECT_NEAR(dropouts.first.start, 1, 1e-4);
  EXPECT_NEAR(dropouts.seconds, 0.06, 1e-3);

  for (const double decay : {0.0, 3.0, 20.0}) {
    const Health notes = health_of(track_of(4, [&](double time) {
      const double t = std::fmod(time, 0.5);
      return t < 0.3 ? std::exp(-decay * t) * (0.3 * sine_at(262, t) + 0.2 * sine_at(786, t)) : 0;
    }));
    EXPECT_EQ(notes.pauses.count, 7);
    EXPECT_EQ(notes.dropouts.count, 0) << decay;
  }
}

TEST_F(Stream, TellsAStuckBufferFromHeldNotesAndDrumPatterns) {
  for (const std::size_t period : {512, 1700, 2048, 7001}) {
    Track track = medley(6);
    for (std::size_t i = 2 * kRate + period; i < track.size(); ++i) track[i] = track[i - period];
    const Health health = health_of(track);
    EXPECT_NEAR(health.loop.start, 2, 0.15) << period;
    EXPECT_NEAR(health.loop.end, 6, 0.01) << period;
    EXPECT_NEAR(health.loop_period * kRate, double(period), 0.5);
  }
  const auto loop_in = [&](auto wave) { return health_of(track_of(4, wave)).loop.end; };
  EXPECT_EQ(loop_in([](double t) { return 0.5 * sine_at(55, t); }), 0);
  EXPECT_EQ(loop_in([](double t) { return std::fmod(t * 41.2, 1) - 0.5; }), 0);
  EXPECT_EQ(loop_in([](double t) { return 0.2 * (sine_at(260, t) + sine_at(330, t) + sine_at(390, t)); }), 0);
  const Track hit = hiss(0.2);
  EXPECT_EQ(loop_in([&](double t) {
              const auto i = std::size_t(std::lround(t * kRate)) % hit.size();
              return hit[i] * std::exp(-double(i) / 800);
            }),
            0);
}

TEST_F(Stream, TellsSteadyNoiseOfAnyColourFromSound) {
  Track noise = hiss(3);
  const Health white = health_of(noise);
  EXPECT_LT(white.structure, 0.1);
  EXPECT_LT(white.colour, 1);
  for (std::size_t i = 1; i < noise.size(); ++i) noise[i] = 0.9F * noise[i - 1] + 0.3F * noise[i];
  const Health dark = health_of(noise);
  EXPECT_LT(dark.structure, 0.1);
  EXPECT_GT(dark.colour, 15);
  EXPECT_GT(health_of(medley(3)).structure, 0.5);
  EXPECT_LT(health_of(hiss(0.1)).structure, 0);
}

TEST_F(Stream, PreviewsTheStretchAskedFor) {
  const auto wave = [](double t) { return t > 7 && t < 7.5 ? 0.5 * sine_at(1000, t) : 0; };
  const auto clip = temp.write("long", float_wav({track_of(10, wave, 8000)}, 8000));
  const Preview preview = make_preview(io::InputFile(clip), {6, 8});
  EXPECT_NEAR(preview.start, 6, 1e-3);
  EXPECT_NEAR(preview.seconds, 2, 1e-3);
  EXPECT_EQ(preview.top_hertz, 4000);
  ASSERT_EQ(preview.spectrogram.size(), preview.width * preview.height);
  const auto brightest = [&](double share) {
    return std::ranges::max(
        std::span(preview.spectrogram).subspan(int(share * preview.width) * preview.height, preview.height));
  };
  EXPECT_EQ(brightest(0.45), 0);
  EXPECT_GT(brightest(0.55), 250);
  EXPECT_EQ(brightest(0.8), 0);

  EXPECT_EQ(hear(preview.bytes).info.codec, "mp3");
  const auto onset = std::ranges::find_if(recorder.samples, [](float sample) { return sample > 0.3F; });
  EXPECT_NEAR(double(onset - recorder.samples.begin()) / kRate, 1, 0.06);

  EXPECT_NEAR(make_preview(io::InputFile(clip), {9, 12}).seconds, 1, 1e-3);
  EXPECT_NEAR(make_preview(io::InputFile(clip), {50, 52}).start, 8, 1e-3);
}

}  // namespace
}  // namespace oddnote::audio
