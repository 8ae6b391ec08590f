#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "audio/analyser.hpp"
#include "audio/beat_histogram.hpp"
#include "dsp/stft.hpp"

namespace oddnote::audio {

/// The 76 features of Lu et al. (2016), in constant memory. docs/paper-audio.md defines them.
class PaperFeatures : public Analyser {
 public:
  PaperFeatures();

  void push_samples(std::span<const float> samples) override;
  /// One finite value for each of `names()`, however short the clip. Call it once, last.
  std::vector<float> finish();

  /// `mfcc3_std_mean` is the mean over the clip of the deviation of `mfcc3` within a texture window.
  static std::vector<std::string> names();

 private:
  static constexpr std::size_t kBlock = 512;
  static constexpr std::size_t kBlockHop = 256;
  static constexpr std::size_t kBlockBins = kBlock / 2 + 1;
  static constexpr std::size_t kMelBands = 40;
  static constexpr std::size_t kMfccs = 13;
  static constexpr std::size_t kPerBlock = 4 + kMfccs;

  /// The running mean and population deviation of each of several series.
  class Moments {
   public:
    explicit Moments(std::size_t series) : means_(series), squares_(series) {}
    void add(std::span<const double> values);
    std::size_t count() const { return count_; }
    /// The first series' mean and deviation, then the second's, and so on.
    std::vector<double> summary() const;

   private:
    std::size_t count_ = 0;
    std::vector<double> means_;
    std::vector<double> squares_;
  };

  void add_block(std::span<const float> power);
  void describe_shape(std::span<const float> power, std::span<double> out);
  void follow_onsets(std::span<const float> mel);
  void close_texture_window();
  bool at_first_block() const { return window_.count() == 0 && clip_.count() == 0; }

  dsp::Stft stft_;
  BeatHistogram beats_;
  Moments window_{kPerBlock};
  Moments clip_{2 * kPerBlock};
  std::array<float, kBlockBins> last_magnitudes_{};
  std::array<float, kMelBands> last_bands_{};
  std::size_t samples_heard_ = 0;
  bool last_negative_ = false;
  std::array<int, 2> crossings_{};  ///< in the two hops that make up the next block
};

}  // namespace oddnote::audio
