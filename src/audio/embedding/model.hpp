#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace oddnote::audio {

/// A pretrained network with its front end. One serves any number of threads.
class Model {
 public:
  /// Loads ONNX Runtime and what `find_model` gives, and tries it on silence. Throws `Error`.
  explicit Model(const std::string& name_or_file);
  Model(Model&&) noexcept;
  ~Model();

  /// A hash of the file, for the cache.
  std::string key() const;
  std::size_t dimension() const;
  /// How many samples at `kRate` the network hears at once.
  std::size_t window() const;

  /// The network's first output for up to `window()` samples. Its last axis is the embedding; the rest is
  /// time, and is averaged over, padding aside. Throws `Error` if the network fails.
  std::vector<float> embed(std::span<const float> samples) const;

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace oddnote::audio
