#include "audio/embedding/embedder.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"

namespace oddnote::audio {
namespace {

constexpr std::size_t kMostEmbeddedSamples = std::size_t{60} * kRate;
constexpr std::size_t kStubsPerWindow = 10;  // a last window shorter than this share is not worth a run

}  // namespace

Embedder::Embedder(const Model& model) : model_(model) {}

void Embedder::push_samples(std::span<const float> samples) {
  const std::size_t window = model_.window();
  while (!samples.empty()) {
    const auto piece = samples.first(std::min(samples.size(), window - heard_ % window));
    if (heard_ % (window * stride_) == 0) open_window();
    if (heard_ / window % stride_ == 0) kept_.back().insert(kept_.back().end(), piece.begin(), piece.end());
    heard_ += piece.size();
    samples = samples.subspan(piece.size());
  }
}

// When full, it drops every other window. The count is even, so the new window lies on the wider stride too.
void Embedder::open_window() {
  const std::size_t pairs = std::max<std::size_t>(1, kMostEmbeddedSamples / model_.window() / 2);
  if (kept_.size() == 2 * pairs) {
    for (std::size_t i = 1; i < pairs; ++i) kept_[i] = std::move(kept_[2 * i]);
    kept_.resize(pairs);
    stride_ *= 2;
  }
  kept_.emplace_back();
}

std::vector<float> Embedder::finish() {
  if (kept_.size() > 1 && kept_.back().size() < model_.window() / kStubsPerWindow) kept_.pop_back();
  std::vector<float> mean(model_.dimension());
  float samples = 0;
  for (const std::vector<float>& window : kept_) {
    check_cancelled();
    const std::vector<float> embedding = model_.embed(window);
    samples += static_cast<float>(window.size());
    const float share = static_cast<float>(window.size()) / samples;
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += (embedding[i] - mean[i]) * share;
  }
  return mean;
}

}  // namespace oddnote::audio
