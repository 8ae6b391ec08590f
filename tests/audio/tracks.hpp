// Sounds for tests, and their bytes as a file.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "audio/stream.hpp"

namespace oddnote::audio {

using Track = std::vector<float>;

// A float WAV, written without FFmpeg.
inline std::string float_wav(const std::vector<Track>& channels, std::uint32_t rate = kRate) {
  std::string bytes;
  const auto number = [&](std::uint64_t value, int size) {
    for (int i = 0; i < size; ++i) bytes += char(value >> (8 * i));
  };
  const std::size_t data = 4 * channels.size() * channels[0].size();
  bytes += "RIFF", number(36 + data, 4), bytes += "WAVEfmt ", number(16, 4), number(3, 2);
  number(channels.size(), 2), number(rate, 4), number(rate * 4 * channels.size(), 4);
  number(4 * channels.size(), 2), number(32, 2), bytes += "data", number(data, 4);
  for (std::size_t i = 0; i < channels[0].size(); ++i) {
    for (const Track& channel : channels) number(std::bit_cast<std::uint32_t>(channel[i]), 4);
  }
  return bytes;
}

template <class Wave>
Track track_of(double seconds, Wave wave, int rate = kRate) {
  Track track(std::size_t(seconds * rate));
  for (std::size_t i = 0; i < track.size(); ++i) track[i] = float(wave(double(i) / rate));
  return track;
}

inline double sine_at(double hertz, double time) { return std::sin(2 * std::numbers::pi * hertz * time); }

inline Track hiss(double seconds, unsigned seed = 1) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal(0, 0.1);
  return track_of(seconds, [&](double) { return normal(engine); });
}

// Gliding voices over a little noise: nothing in it repeats.
inline Track medley(double seconds) {
  Track track = hiss(seconds);
  for (std::size_t i = 0; i < track.size(); ++i) {
    const double t = double(i) / kRate;
    track[i] = float(0.1 * track[i] + 0.2 * sine_at(200 + 9 * t, t) * (1.3 + sine_at(1.7, t)) / 2 +
                     0.15 * sine_at(731 - 13 * t, t));
  }
  return track;
}

}  // namespace oddnote::audio
