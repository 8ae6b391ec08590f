#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "audio/analyser.hpp"
#include "audio/embedding/model.hpp"

namespace oddnote::audio {

/// A clip's embedding: the mean over its windows, weighted by their length. Of a clip longer than a minute it
/// keeps evenly spaced windows that hold between half a minute and a minute, so time and memory are bounded.
class Embedder : public Analyser {
 public:
  /// `model` must outlive it.
  explicit Embedder(const Model& model);

  void push_samples(std::span<const float> samples) override;
  /// `model.dimension()` finite values. Throws `Error` if the network fails. Call it once, last.
  std::vector<float> finish();

 private:
  void open_window();

  const Model& model_;
  std::size_t heard_ = 0;   ///< samples
  std::size_t stride_ = 1;  ///< one window in this many is kept
  std::vector<std::vector<float>> kept_;
};

}  // namespace oddnote::audio
