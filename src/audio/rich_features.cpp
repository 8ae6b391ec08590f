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
  frames_.push_back(meter_.measure(power));
}

void RichFeatures::close_frames() {
  rich::Sheet sheet;
  const double weight = rich::describe_frames(frames_, sheet);
  of_frames_.add(sheet.values, weight);
  frames_.clear();
}

void RichFeatures::close_samples() {
  rich::Sheet sheet;
  const double weight = envelope_.describe(sheet);
  bass_->describe(sheet);
  of_samples_.add(sheet.values, weight);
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
  const rich::Frame silence = rich::FrameMeter().measure(std::vector<float>(kBins));
  rich::Sheet sheet;
  rich::describe_frames({&silence, 1}, sheet);
  rich::Envelope().describe(sheet);
  rich::Bass().describe(sheet);
  return sheet.names();
}

}  // namespace oddnote::audio
