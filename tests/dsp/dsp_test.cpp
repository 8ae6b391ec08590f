#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

#include "dsp/fft.hpp"
#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"
#include "dsp/resampler.hpp"
#include "dsp/stft.hpp"

namespace oddnote::dsp {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

std::vector<float> noise(std::size_t count) {
  std::mt19937 engine(count);
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution<float>(-1, 1)(engine);
  return values;
}

std::complex<double> bin_by_definition(const std::vector<float>& samples, std::size_t size, std::size_t bin) {
  std::complex<double> sum;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    sum += double(samples[i]) * std::polar(1.0, -kTurn * double(bin * i) / double(size));
  }
  return sum;
}

TEST(Kernels, DecimateFiltersEveryStepthSample) {
  std::vector<float> ramp(40);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i);
  std::vector<float> sums(4);
  decimate(ramp, std::vector<float>(19, 1), 7, sums);
  EXPECT_EQ(sums, (std::vector<float>{171, 304, 437, 570}));  // 171 + 19 * 7 * i
}

TEST(RealFft, EqualsTheDefinitionAndPadsWithZeros) {
  for (const std::size_t size : {4, 8, 16, 32, 64, 1024}) {
    const auto samples = noise(size - 1);
    RealFft fft(size);
    const auto bins = fft.forward(samples);
    ASSERT_EQ(bins.size(), size / 2 + 1);
    for (std::size_t k = 0; k < bins.size(); ++k) {
      EXPECT_LT(std::abs(std::complex<double>(bins[k]) - bin_by_definition(samples, size, k)), 1e-4);
    }
  }
}

TEST(Stft, CentresHannFramesWhateverTheBlocks) {
  constexpr std::size_t kSize = 64;
  constexpr std::size_t kStep = 24;
  const auto samples = noise(240);
  for (const std::size_t block : {1, 40, 240}) {
    std::size_t frame = 0;
    const auto check = [&](std::span<const float> power) {
      std::vector<float> windowed(kSize);
      for (std::size_t i = 0; i < kSize; ++i) {
        const std::size_t at = frame * kStep + i - kSize / 2;  // wraps round before the start
        if (at < samples.size())
          windowed[i] = samples[at] * float(0.5 - 0.5 * std::cos(kTurn * double(i) / kSize));
      }
      for (std::size_t k = 0; k <= kSize / 2; ++k) {
        EXPECT_NEAR(power[k], std::norm(bin_by_definition(windowed, kSize, k)), 1e-3);
      }
      ++frame;
    };
    Stft stft(kSize, kStep);
    for (std::size_t i = 0; i < samples.size(); i += block) stft.push({&samples[i], block}, check);
    stft.finish(check);
    EXPECT_EQ(frame, 1 + samples.size() / kStep);
  }
}

TEST(Kernels, EqualPlainArithmeticAtEveryLength) {
  for (std::size_t count = 0; count < 70; ++count) {
    const auto a = noise(count);
    const std::vector<float> b(a.rbegin(), a.rend());
    std::vector<float> product(count), squares(count), logs(count);
    multiply(a, b, product);
    add_squares(a, b, squares);
    log(squares, 1e-10F, logs);
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      EXPECT_EQ(product[i], a[i] * b[i]);
      EXPECT_FLOAT_EQ(squares[i], a[i] * a[i] + b[i] * b[i]);
      EXPECT_NEAR(logs[i], std::log(squares[i] + 1e-10), 2e-6);
      sum += product[i];
    }
    EXPECT_NEAR(dot(a, b), sum, 1e-5);
  }
}

TEST(Kernels, SummariesEqualPlainLoops) {
  for (std::size_t count = 1; count < 70; ++count) {
    const auto values = noise(count);
    double sum = 0, squares = 0;
    float largest = 0;
    std::array<std::size_t, 3> reaching{};
    const std::array levels{0.2F, std::abs(values[0]), 2.0F};
    std::vector<float> tripled = values;
    add_scaled(values, 2, tripled);
    for (std::size_t i = 0; i < count; ++i) {
      sum += values[i];
      squares += values[i] * values[i];
      largest = std::max(largest, std::abs(values[i]));
      for (std::size_t k = 0; k < 3; ++k) reaching[k] += std::abs(values[i]) >= levels[k] ? 1 : 0;
      EXPECT_FLOAT_EQ(tripled[i], 3 * values[i]);
    }
    EXPECT_NEAR(moments(values).sum, sum, 1e-5);
    EXPECT_NEAR(moments(values).squares, squares, 1e-4);
    EXPECT_EQ(peak(values), largest);
    EXPECT_EQ(count_reaching(values, levels), reaching);
  }
  const auto values = noise(96);
  std::array<float, 4> runs{};
  sum_runs(values, runs);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(runs[i], std::accumulate(values.data() + 24 * i, values.data() + 24 * (i + 1), 0.0), 1e-5);
  }
  for (std::size_t at = 0; at < 43; ++at) EXPECT_EQ(closest_match(values.data(), &values[at], 3, 43), at);
}

TEST(MelBank, FiltersHaveUnitAreaAndSitOnSlaneysScale) {
  constexpr std::size_t kSize = 16000;            // a bin for each hertz
  const MelBank bank(kSize, kSize, 41, 0, 6400);  // 42 mels, so band i is centred on mel i + 1
  std::vector<float> out(bank.bands());
  bank.apply(std::vector<float>(kSize / 2 + 1, 1), out);
  for (const float area : out) EXPECT_NEAR(area, 1, 1e-3);

  std::vector<float> tone(kSize / 2 + 1);
  tone[1000] = 1;
  bank.apply(tone, out);
  for (std::size_t band = 0; band < out.size(); ++band) EXPECT_EQ(out[band] > 1e-6, band == 14);
}

TEST(MelBank, TheTopFilterStaysWithinTheSpectrum) {
  const MelBank bank(22050, 128, 20, 0, 11025);
  std::vector<float> padded(80, NAN);
  std::fill_n(padded.begin(), 65, 22050.0F / 128);
  std::vector<float> out(bank.bands());
  bank.apply(std::span(padded).first(65), out);
  EXPECT_NEAR(out.back(), 1, 0.02);
}

TEST(Resampler, KeepsThePhaseAndLengthOfATone) {
  for (const int rate : {8000, 22050, 44100, 48000, 192000}) {
    std::vector<float> tone(rate);
    for (int i = 0; i < rate; ++i) tone[i] = float(std::sin(kTurn * 440 * i / rate));
    Resampler resampler(rate, 22050);
    std::vector<float> out;
    const auto keep = [&](std::span<const float> block) {
      out.insert(out.end(), block.begin(), block.end());
    };
    for (int i = 0; i < rate; i += rate / 50) keep(resampler.push({&tone[i], std::size_t(rate / 50)}));
    keep(resampler.finish());
    ASSERT_EQ(out.size(), 22050) << rate;
    for (int i = 1000; i < 21000; i += 7)
      ASSERT_NEAR(out[i], std::sin(kTurn * 440 * i / 22050), 2e-3) << rate;
  }
}

}  // namespace
}  // namespace oddnote::dsp
