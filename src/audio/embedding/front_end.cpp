#include "audio/embedding/front_end.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>

#include "audio/analyser.hpp"
#include "dsp/fft.hpp"
#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"
#include "dsp/resampler.hpp"
#include "dsp/stft.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::audio {
namespace {

struct LogMelRecipe {
  double rate;
  std::size_t size;
  std::size_t hop;
  double low;
  double high;
};
// From each model's preprocessor_config.json.
constexpr LogMelRecipe kWhisperMel = {16000, 400, 160, 0, 8000};
constexpr LogMelRecipe kClapMel = {48000, 1024, 480, 50, 14000};
constexpr std::array<std::int64_t, 2> kWhisperBands = {80, 128};
constexpr std::int64_t kWhisperFrames = 3000;
constexpr std::int64_t kClapBands = 64;
constexpr float kLeastMelPower = 1e-10F;
constexpr float kWhisperRange = 8;  // powers of ten below the loudest cell

// Where a network takes any length: 10 s is what most were trained on, and 1 s gives their convolutions room.
constexpr double kFreeWindowSeconds = 10;
constexpr double kLeastWindowSeconds = 1;
constexpr double kShortestFixedSeconds = 0.1;
constexpr double kLongestFixedSeconds = 60;
constexpr double kLowestModelRate = 4000;
constexpr double kHighestModelRate = 192000;

// Whisper's frames have 400 samples and the FFT takes powers of two, so they are transformed term by term,
// which costs far less than the network does. Cosines see only a frame's even part and sines its odd part.
class WhisperSpectrum {
 public:
  std::span<const float> power(std::span<const float> samples, std::span<const float> window) {
    static const Matrix kWaves = waves();
    dsp::multiply(samples, window, frame_);
    for (std::size_t i = 1; i < kHalf; ++i) {
      odd_[i] = frame_[i] - frame_[kSize - i];
      frame_[i] += frame_[kSize - i];
    }
    const std::span<const float> even = std::span(frame_).first(kHalf);
    for (std::size_t bin = 0; bin <= kHalf; ++bin) {
      const float middle = bin % 2 == 0 ? frame_[kHalf] : -frame_[kHalf];
      const float real = dsp::dot(kWaves.row(2 * bin), even) + middle;
      const float imaginary = dsp::dot(kWaves.row(2 * bin + 1), odd_);
      power_[bin] = real * real + imaginary * imaginary;
    }
    return power_;
  }

 private:
  static constexpr std::size_t kSize = kWhisperMel.size;
  static constexpr std::size_t kHalf = kSize / 2;

  static Matrix waves() {
    Matrix rows(2 * (kHalf + 1), kHalf);
    for (std::size_t bin = 0; bin <= kHalf; ++bin) {
      for (std::size_t i = 0; i < kHalf; ++i) {
        const double angle = 2 * std::numbers::pi * static_cast<double>(bin * i) / kSize;
        rows(2 * bin, i) = static_cast<float>(std::cos(angle));
        rows(2 * bin + 1, i) = static_cast<float>(std::sin(angle));
      }
    }
    return rows;
  }

  std::array<float, kSize> frame_{};
  std::array<float, kHalf> odd_{};
  std::array<float, kHalf + 1> power_{};
};

// Base-10 logarithms, a row per frame. Frames are centred, and the sound is mirrored at both ends.
template <class Spectrum>
Matrix centred_log_mel(const std::vector<float>& samples, const LogMelRecipe& recipe, std::size_t bands,
                       Spectrum spectrum) {
  const auto half = static_cast<std::ptrdiff_t>(recipe.size / 2);
  std::vector<float> padded(samples.rend() - half - 1, samples.rend() - 1);
  padded.insert(padded.end(), samples.begin(), samples.end());
  padded.insert(padded.end(), samples.rbegin() + 1, samples.rbegin() + half + 1);

  const dsp::MelBank bank(recipe.rate, recipe.size, bands, recipe.low, recipe.high);
  const std::vector<float> window = dsp::hann_window(recipe.size);
  Matrix mel(1 + samples.size() / recipe.hop, bands);
  for (std::size_t frame = 0; frame < mel.rows; ++frame) {
    bank.apply(spectrum.power(std::span(padded).subspan(frame * recipe.hop, recipe.size), window),
               mel.row(frame));
  }
  for (float& value : mel.values) value = std::log10(std::max(value, kLeastMelPower));
  return mel;
}

Tensor whisper_input(const std::vector<float>& samples, std::size_t bands) {
  Matrix mel = centred_log_mel(samples, kWhisperMel, bands, WhisperSpectrum());
  mel.values.resize(--mel.rows * bands);  // it drops the last frame
  const float floor = std::ranges::max(mel.values) - kWhisperRange;
  Tensor tensor{{1, static_cast<std::int64_t>(bands), static_cast<std::int64_t>(mel.rows)}};
  for (std::size_t band = 0; band < bands; ++band) {
    for (std::size_t frame = 0; frame < mel.rows; ++frame) {
      tensor.values.push_back((std::max(mel(frame, band), floor) + 4) / 4);
    }
  }
  return tensor;
}

Tensor clap_input(const std::vector<float>& samples) {
  Matrix mel = centred_log_mel(samples, kClapMel, kClapBands, dsp::RealFft(kClapMel.size));
  for (float& value : mel.values) value *= 10;  // decibels
  return {{1, 1, static_cast<std::int64_t>(mel.rows), kClapBands}, std::move(mel.values)};
}

std::vector<float> at_model_rate(std::span<const float> samples, double rate) {
  dsp::Resampler resampler(kRate, rate);
  const std::span<const float> body = resampler.push(samples);
  std::vector<float> result(body.begin(), body.end());
  const std::span<const float> tail = resampler.finish();
  result.insert(result.end(), tail.begin(), tail.end());
  return result;
}

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::int64_t length : shape) {
    text += (text.empty() ? "" : ", ") + (length < 0 ? "any" : std::to_string(length));
  }
  return "[" + text + "]";
}

}  // namespace

std::vector<Shape> FrontEnd::shapes_to_try(const Shape& input_shape) {
  std::vector<Shape> shapes;
  for (const std::int64_t bands : kWhisperBands) {
    if (input_shape.size() != 3 || (input_shape[1] >= 0 && input_shape[1] != bands)) continue;
    shapes.push_back({1, bands, input_shape[2]});
    if (input_shape[2] < 0) shapes.push_back({1, bands, kWhisperFrames});
  }
  if (shapes.empty()) shapes.push_back(input_shape);
  return shapes;
}

FrontEnd::FrontEnd(const Shape& input_shape, std::string_view stated_rate) {
  const auto axis = [&](std::size_t i) { return static_cast<double>(input_shape[i]); };
  double fixed = 0;  // samples; negative where the time axis is free
  if (input_shape.size() == 2) {
    rate_ = io::parse_number(stated_rate).value_or(0);
    if (!(rate_ >= kLowestModelRate && rate_ <= kHighestModelRate)) {
      throw Error("it takes a waveform, so its metadata must give a sample_rate from 4000 to 192000");
    }
    fixed = axis(1);
  } else if (input_shape.size() == 3 && std::ranges::count(kWhisperBands, input_shape[1]) > 0) {
    style_ = Style::whisper;
    rate_ = kWhisperMel.rate;
    bands_ = static_cast<std::size_t>(axis(1));
    fixed = axis(2) * kWhisperMel.hop;
  } else if (input_shape.size() == 4 && axis(1) <= 1 && (axis(3) == kClapBands || axis(3) < 0)) {
    style_ = Style::clap;
    rate_ = kClapMel.rate;
    fixed = axis(2) < 0 ? kFreeWindowSeconds * rate_ : (axis(2) - 1) * kClapMel.hop;
  } else {
    throw Error(fmt::format(
        "its input has the shape {}, which is neither a waveform nor the spectrogram of Whisper or CLAP",
        shape_text(input_shape)));
  }
  if (fixed >= 0 && (fixed < kShortestFixedSeconds * rate_ || fixed > kLongestFixedSeconds * rate_)) {
    throw Error(fmt::format("its input holds {:.3g} s of sound, and must hold from {} to {}", fixed / rate_,
                            kShortestFixedSeconds, kLongestFixedSeconds));
  }
  most_samples_ = static_cast<std::size_t>(fixed > 0 ? fixed : kFreeWindowSeconds * rate_);
  least_samples_ = static_cast<std::size_t>(fixed > 0 ? fixed : kLeastWindowSeconds * rate_);
}

FrontEnd::Input FrontEnd::prepare(std::span<const float> samples) const {
  std::vector<float> sound = at_model_rate(samples, rate_);
  std::size_t filled = std::clamp<std::size_t>(sound.size(), 1, most_samples_);
  sound.resize(std::clamp(filled, least_samples_, most_samples_));
  if (style_ == Style::clap) {
    // CLAP repeats a short sound as many whole times as fit.
    const std::size_t period = std::exchange(filled, sound.size() / filled * filled);
    for (std::size_t i = period; i < filled; ++i) sound[i] = sound[i - period];
  }
  const double share = static_cast<double>(filled) / static_cast<double>(sound.size());
  if (style_ == Style::clap) return {clap_input(sound), share};
  if (style_ == Style::whisper) return {whisper_input(sound, bands_), share};
  return {{{1, std::ssize(sound)}, std::move(sound)}, share};
}

}  // namespace oddnote::audio
