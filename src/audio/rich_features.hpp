#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/analyser.hpp"
#include "audio/rich/bass.hpp"
#include "audio/rich/envelope.hpp"
#include "audio/rich/feature_list.hpp"
#include "audio/rich/frames.hpp"
#include "audio/rich/texture.hpp"

namespace oddnote::audio {

/// The default features: timbre, contrast, harmony, rhythm, modulation and envelope. They suit a drum hit as
/// well as a song. A long clip is described in passages of 36 s, whose features are averaged, so memory does
/// not grow with length. Only `level` depends on the gain. docs/labels.md lists them.
class RichFeatures : public Analyser {
 public:
  void push_samples(std::span<const float> samples) override;
  void push_frame(std::span<const float> power) override;

  /// One finite value for each name, even for silence or no input. Call it once, last.
  std::vector<float> finish();
  static std::vector<std::string> names();

 private:
  void close_frames();
  void close_samples();

  std::vector<rich::Frame> frames_;
  rich::Texture texture_;
  rich::Envelope envelope_;
  std::optional<rich::Bass> bass_{std::in_place};
  rich::PassageMean of_frames_;
  rich::PassageMean of_samples_;
};

}  // namespace oddnote::audio
