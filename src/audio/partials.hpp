// Spectral peaks, and the pitch classes that they make.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::audio {

inline constexpr std::size_t kPitchFrameSize = 4096;  // 5.4 Hz a bin: a semitone at 90 Hz

struct Partial {
  float hertz;
  float magnitude;

  /// Above middle C.
  float octaves() const;
};

/// The peaks between two frequencies whose power is above `floor`, in a frame of `kPitchFrameSize` samples.
std::vector<Partial> find_partials(std::span<const float> power, double low, double high, float floor);

/// Weight by pitch class, in thirds of a semitone, so that the tuning can be settled last.
class PitchBins {
 public:
  /// `octaves` are above middle C.
  void add(float octaves, float weight);

 private:
  friend class Tuning;
  static constexpr std::size_t kCount = 36;
  std::array<float, kCount> weights_{};
};

/// The twelve pitch classes of a recording.
class Tuning {
 public:
  /// Above A = 440 Hz, from -0.5 to 0.5.
  explicit Tuning(double semitones);

  /// Adds each bin to the nearest pitch class in `chroma`; the further out of tune, the less.
  void fold(const PitchBins& bins, std::span<float> chroma) const;

 private:
  std::array<std::size_t, PitchBins::kCount> classes_{};
  std::array<float, PitchBins::kCount> shares_{};
};

}  // namespace oddnote::audio
