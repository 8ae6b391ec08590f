// What is measured on each frame of the spectrogram.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "audio/analyser.hpp"

namespace oddnote::audio::rich {

inline constexpr std::size_t kMels = 48;

inline constexpr float kFrameRange = 1e-7F;  // 70 dB below a frame's peak, bit depth and codec would show
inline constexpr float kSilentPower = 1e-14F;

struct Frame {
  explicit Frame(std::span<const float> power);

  float energy;
  std::array<float, kMels> mel;
};

}  // namespace oddnote::audio::rich
