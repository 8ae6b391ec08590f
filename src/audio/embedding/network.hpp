#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct OrtSession;

namespace oddnote::audio {

using Shape = std::vector<std::int64_t>;

struct Tensor {
  Shape shape;
  std::vector<float> values;  ///< row-major
};

/// An ONNX graph with one input, of floats. Everything throws `Error` on failure.
class Network {
 public:
  explicit Network(std::string_view bytes);

  /// An axis of any length is negative.
  const Shape& input_shape() const { return input_shape_; }
  /// A value of the model's `metadata_props`, or empty.
  std::string property(const char* key) const;

  /// The graph's first output. It runs on the calling thread, and any number of threads may call it.
  Tensor run(Tensor input) const;

 private:
  std::shared_ptr<OrtSession> session_;
  std::string input_name_;
  std::string output_name_;
  Shape input_shape_;
};

}  // namespace oddnote::audio
