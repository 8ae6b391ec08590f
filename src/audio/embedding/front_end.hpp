#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "audio/embedding/network.hpp"

namespace oddnote::audio {

/// Turns a window of sound into a network's input. Which way is told by the shape of that input:
///
///     [batch, samples]          the waveform, at the rate that the model states
///     [batch, 80 or 128, time]  Whisper's log-mel spectrogram
///     [batch, 1, time, 64]      CLAP's log-mel spectrogram
class FrontEnd {
 public:
  /// The shapes that a network which declares `input_shape` may really take, in the order to try them. The
  /// usual exports of Whisper declare bands and time free, yet need exactly 30 s of their own bands.
  static std::vector<Shape> shapes_to_try(const Shape& input_shape);

  /// `stated_rate` is the model's property `sample_rate`. Throws `Error` for any other shape.
  FrontEnd(const Shape& input_shape, std::string_view stated_rate);

  /// How much sound one input holds: what the shape fixes, or else 10 s.
  double seconds() const { return static_cast<double>(most_samples_) / rate_; }

  struct Input {
    Tensor tensor;
    double filled = 1;  ///< the share of its time axis that is sound and not padding
  };
  /// Takes up to `seconds()` of samples at `kRate`.
  Input prepare(std::span<const float> samples) const;

 private:
  enum class Style : std::uint8_t { waveform, whisper, clap };

  Style style_ = Style::waveform;
  double rate_ = 0;
  std::size_t bands_ = 0;
  std::size_t least_samples_ = 0;
  std::size_t most_samples_ = 0;
};

}  // namespace oddnote::audio
