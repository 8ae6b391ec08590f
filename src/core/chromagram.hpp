#pragma once

#include <cstddef>
#include <vector>

namespace oddnote {

/// How strongly each pitch class sounds over the course of a recording.
struct Chromagram {
  static constexpr double kFrameSeconds = 0.5;
  static constexpr std::size_t kPitchClasses = 12;
  static constexpr std::size_t kWidth = 2 * kPitchClasses;

  /// For each frame, the treble from C to B and then the bass, each from 0 to 1. Silence is 0.
  std::vector<float> values;

  std::size_t frames() const { return values.size() / kWidth; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(values);
  }
};

}  // namespace oddnote
