#include "audio/paper_features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/kernels.hpp"
#include "dsp/mel.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kTextureBlocks = 64;  // 0.743 s
constexpr float kPaperRolloffShare = 0.85F;
constexpr float kPaperMelFloor = 1e-10F;  // -100 dB, as in librosa

// Rows of the orthonormal DCT-II, scaled to take natural logarithms to decibels.
template <std::size_t kRows, std::size_t kColumns>
std::array<std::array<float, kColumns>, kRows> decibel_dct() {
  std::array<std::array<float, kColumns>, kRows> rows{};
  for (std::size_t r = 0; r < kRows; ++r) {
    const double scale = 10 / std::numbers::ln10 * std::sqrt((r == 0 ? 1.0 : 2.0) / kColumns);
    for (std::size_t c = 0; c < kColumns; ++c) {
      const double angle = std::numbers::pi * static_cast<double>(r * (2 * c + 1)) / (2 * kColumns);
      rows[r][c] = static_cast<float>(scale * std::cos(angle));
    }
  }
  return rows;
}

// start, start + step, and so on.
template <std::size_t kSize>
constexpr std::array<float, kSize> float_ramp(float start, float step) {
  std::array<float, kSize> values{};
  for (std::size_t i = 0; i < kSize; ++i) values[i] = start + step * static_cast<float>(i);
  return values;
}

}  // namespace

void PaperFeatures::Moments::add(std::span<const double> values) {
  const double share = 1 / static_cast<double>(++count_);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double step = values[i] - means_[i];
    means_[i] += step * share;
    squares_[i] += step * (values[i] - means_[i]);
  }
}

std::vector<double> PaperFeatures::Moments::summary() const {
  std::vector<double> values;
  for (std::size_t i = 0; i < means_.size(); ++i) {
    values.push_back(means_[i]);
    values.push_back(std::sqrt(squares_[i] / static_cast<double>(count_)));
  }
  return values;
}

PaperFeatures::PaperFeatures() : stft_(kBlock, kBlockHop), beats_(double{kRate} / kBlockHop) {}

void PaperFeatures::push_samples(std::span<const float> samples) {
  const dsp::Stft::Sink sink = [this](std::span<const float> power) { add_block(power); };
  // Hop by hop, so that the zero crossings keep step with the blocks.
  while (!samples.empty()) {
    const auto piece = samples.first(std::min(samples.size(), kBlockHop - samples_heard_ % kBlockHop));
    int crossings = samples_heard_ > 0 && last_negative_ != (piece[0] < 0) ? 1 : 0;
    for (std::size_t i = 1; i < piece.size(); ++i) crossings += (piece[i - 1] < 0) != (piece[i] < 0) ? 1 : 0;
    crossings_[1] += crossings;
    last_negative_ = piece.back() < 0;
    samples_heard_ += piece.size();
    stft_.push(piece, sink);
    samples = samples.subspan(piece.size());
  }
}

void PaperFeatures::add_block(std::span<const float> power) {
  static const dsp::MelBank kBank(kRate, kBlock, kMelBands, 0, kRate / 2.0);
  static const auto kCosines = decibel_dct<kMfccs, kMelBands>();

  std::array<double, kPerBlock> values{};
  describe_shape(power, values);
  values[3] = static_cast<double>(crossings_[0] + crossings_[1]) / kBlock;
  crossings_ = {crossings_[1], 0};

  std::array<float, kMelBands> mel{};
  kBank.apply(power, mel);
  follow_onsets(mel);
  dsp::log(mel, kPaperMelFloor, mel);
  for (std::size_t i = 0; i < kMfccs; ++i) values[kPerBlock - kMfccs + i] = dsp::dot(kCosines[i], mel);

  window_.add(values);
  if (window_.count() == kTextureBlocks) close_texture_window();
}

// Writes the centroid and the roll-off, in hertz, and the flux.
void PaperFeatures::describe_shape(std::span<const float> power, std::span<double> out) {
  static constexpr auto kOnes = float_ramp<kBlockBins>(1, 0);
  static constexpr auto kHertz = float_ramp<kBlockBins>(0, float{kRate} / kBlock);

  std::array<float, kBlockBins> changes{};
  for (std::size_t bin = 0; bin < kBlockBins; ++bin) {
    const float magnitude = std::sqrt(power[bin]);
    changes[bin] = magnitude - last_magnitudes_[bin];
    last_magnitudes_[bin] = magnitude;
  }
  const float total = dsp::dot(last_magnitudes_, kOnes);
  out[0] = total > 0 ? dsp::dot(last_magnitudes_, kHertz) / total : 0;

  std::size_t bin = 0;
  float below = last_magnitudes_[0];
  while (below < kPaperRolloffShare * total && bin + 1 < kBlockBins) below += last_magnitudes_[++bin];
  out[1] = kHertz[bin];

  out[2] = at_first_block() ? 0 : std::sqrt(dsp::dot(changes, changes)) / kBlockBins;
}

void PaperFeatures::follow_onsets(std::span<const float> mel) {
  float rise = 0;
  for (std::size_t band = 0; band < kMelBands; ++band) {
    const float amplitude = std::sqrt(mel[band]);
    rise += std::max(0.0F, amplitude - last_bands_[band]);
    last_bands_[band] = amplitude;
  }
  if (!at_first_block()) beats_.push(rise);
}

void PaperFeatures::close_texture_window() {
  clip_.add(window_.summary());
  window_ = Moments(kPerBlock);
}

std::vector<float> PaperFeatures::finish() {
  stft_.finish([this](std::span<const float> power) { add_block(power); });
  // A stub of a window would count as much as a whole one.
  if (clip_.count() == 0 || window_.count() >= kTextureBlocks / 2) close_texture_window();

  std::vector<double> values = clip_.summary();
  const auto peaks = beats_.peaks();
  const double beat = peaks[0].period;
  for (std::size_t i = 0; i < peaks.size(); ++i) {
    values.push_back(i == 0 || beat == 0 ? beat : peaks[i].period / beat);
    values.push_back(peaks[i].height);
  }
  return {values.begin(), values.end()};
}

std::vector<std::string> PaperFeatures::names() {
  std::vector<std::string> series = {"centroid", "rolloff", "flux", "zcr"};
  for (std::size_t i = 0; i < kMfccs; ++i) series.push_back(fmt::format("mfcc{}", i));
  std::vector<std::string> names;
  for (const std::string& name : series) {
    for (const char* const summary : {"_mean_mean", "_mean_std", "_std_mean", "_std_std"}) {
      names.push_back(name + summary);
    }
  }
  for (std::size_t i = 0; i < BeatHistogram::kPeaks; ++i) {
    names.push_back(i == 0 ? "beat_p0" : fmt::format("beat_rp{}", i));
    names.push_back(fmt::format("beat_a{}", i));
  }
  return names;
}

}  // namespace oddnote::audio
