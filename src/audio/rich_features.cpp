#include "audio/rich_features.hpp"

#include <algorithm>
#include <iterator>

#include "audio/rich/passage.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kPassageSamples = rich::kPassageFrames * kHop;

}  // namespace

void RichFeatures::push_samples(std::span<const float> samples) {
  while (!samples.empty()) {
    if (envelope_.samples() == kPassageSamples) close_samples();
    const std::size_t count = std::min(samples.size(), kPassageSamples - envelope_.samples());
    envelope_.push(samples.first(count));
    bass_->push(samples.first(count));
    samples = samples.subspan(count);
  }
}

void RichFeatures::push_frame(std::span<const float> power) {
  if (frames_.size() == rich::kPassageFrames) close_frames();
  frames_.reserve(rich::kPassageFrames);
  frames_.emplace_back(power);
  texture_.push(power);
}

void RichFeatures::close_frames() {
  rich::FeatureList features;
  const double weight = rich::describe_frames(frames_, texture_, features);
  of_frames_.add(features.values, weight);
  frames_.clear();
}

void RichFeatures::close_samples() {
  rich::FeatureList features;
  const double weight = envelope_.describe(features);
  bass_->describe(features);
  of_samples_.add(features.values, weight);
  envelope_ = {};
  bass_.emplace();
}

std::vector<float> RichFeatures::finish() {
  if (frames_.empty()) push_frame(std::vector<float>(kBins));
  close_frames();
  close_samples();
  std::vector<float> values = of_frames_.mean();
  std::ranges::copy(of_samples_.mean(), std::back_inserter(values));
  return values;
}

std::vector<std::string> RichFeatures::names() {
  const std::vector<float> silence(kBins);
  const std::array frames{rich::Frame(silence)};
  rich::Texture texture;
  texture.push(silence);
  rich::FeatureList features;
  rich::describe_frames(frames, texture, features);
  rich::Envelope().describe(features);
  rich::Bass().describe(features);
  return features.names();
}

}  // namespace oddnote::audio
