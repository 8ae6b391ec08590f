#include "audio/decode/mixer.hpp"

#include <algorithm>
#include <cmath>

#include "dsp/kernels.hpp"

namespace oddnote::audio {
namespace {

// Floats scaled as 16-bit integers fit below this, and no square of a spectrum overflows.
constexpr float kLargestSample = 32768;
// A channel has its full weight down to this share of the loudest one's level (-12 dB).
constexpr double kFullWeightLevel = 0.25;
// Below this correlation, the mean of two channels loses over 8 dB.
constexpr double kMirrored = -0.7;
// A channel adds nothing if it is 50 dB below the loudest, or as like the first as lossy coding leaves a
// copy.
constexpr double kUnusedLevel = 0.003;
constexpr double kCopiedChannel = 0.9995;

}  // namespace

double Mixer::Channel::level() const { return std::sqrt(std::max(squares / count - mean() * mean(), 0.0)); }

double Mixer::correlation_with_first(const Channel& channel) const {
  const Channel& first = channels_.front();
  const double scale = channel.level() * first.level();
  if (scale == 0) return 0;
  return std::clamp((channel.with_first / channel.count - channel.mean() * first.mean()) / scale, -1.0, 1.0);
}

void Mixer::replace_non_finite(Block& block, int channel) {
  const auto samples = block.channel(channel);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!std::isfinite(samples[i])) {
      non_finite_.add({block.time_of(i), block.time_of(i + 1)});
      samples[i] = 0;
    }
    samples[i] = std::clamp(samples[i], -kLargestSample, kLargestSample);
  }
}

void Mixer::measure(Block& block) {
  if (channels_.size() < std::size_t(block.channels)) channels_.resize(block.channels);
  for (int c = 0; c < block.channels; ++c) {
    auto moments = dsp::moments(block.channel(c));
    if (!std::isfinite(moments.squares) || moments.squares > kLargestSample * kLargestSample) {
      replace_non_finite(block, c);
      moments = dsp::moments(block.channel(c));
    }
    Channel& channel = channels_[c];
    channel.count += double(block.frames);
    channel.sum += moments.sum;
    channel.squares += moments.squares;
    if (c > 0) channel.with_first += dsp::dot(block.channel(c), block.channel(0));
  }
}

std::span<const float> Mixer::mix(Block& block) {
  measure(block);
  if (block.channels == 1) return block.channel(0);

  const auto present = std::span(channels_).first(block.channels);
  const double loudest = std::ranges::max(present, {}, &Channel::level).level();
  weights_.clear();
  float total = 0;
  for (const Channel& channel : present) {
    const auto weight =
        float(loudest > 0 ? std::min(channel.level() / (loudest * kFullWeightLevel), 1.0) : 1);
    const bool mirrored = &channel != present.data() && correlation_with_first(channel) < kMirrored;
    weights_.push_back(mirrored ? -weight : weight);
    total += weight;
  }
  mono_.assign(block.frames, 0);
  for (int c = 0; c < block.channels; ++c) {
    if (weights_[c] != 0) dsp::add_scaled(block.channel(c), weights_[c] / total, mono_);
  }
  return mono_;
}

void Mixer::report(Health& health) const {
  const Channel loudest = std::ranges::max(channels_, {}, &Channel::level);
  health.level = loudest.level();
  health.dc_offset = loudest.mean();
  health.non_finite = non_finite_;
  health.fidelity.channels = int(std::ranges::count_if(channels_, [&](const Channel& channel) {
    return channel.level() > kUnusedLevel * loudest.level() &&
           (&channel == channels_.data() || std::abs(correlation_with_first(channel)) < kCopiedChannel);
  }));
  health.fidelity.channels = std::max(health.fidelity.channels, 1);
  if (channels_.size() < 2) return;
  health.correlation = correlation_with_first(channels_[1]);
  const auto [quieter, louder] = std::minmax({channels_[0].level(), channels_[1].level()});
  if (louder == 0) return;
  health.balance = quieter / louder;
  health.fidelity.pan = channels_[1].level() / (quieter + louder);
}

}  // namespace oddnote::audio
