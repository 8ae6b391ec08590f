#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace oddnote::audio {

/// The autocorrelation of an onset envelope between 40 and 200 beats a minute, in constant memory.
class BeatHistogram {
 public:
  struct Peak {
    double period = 0;  ///< seconds
    double height = 0;  ///< as a share of the histogram's sum
  };
  static constexpr std::size_t kPeaks = 4;

  /// `rate` is the number of envelope values a second, at least 30.
  explicit BeatHistogram(double rate);

  void push(float onset_strength);
  /// The highest peaks, highest first; zeros where there are fewer.
  std::array<Peak, kPeaks> peaks() const;

 private:
  std::vector<double> smoothed() const;

  double rate_;
  std::size_t count_ = 0;
  double trend_ = 0;
  std::vector<double> recent_;    ///< the envelope less its trend, newest first
  std::vector<double> products_;  ///< by lag
};

}  // namespace oddnote::audio
