#include "audio/embedding/network.hpp"

#include <fmt/core.h>

#include <functional>
#include <numeric>

#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

onnx::Allocator* onnx_allocator() {
  return onnx::get<onnx::Allocator*>(onnx::kGetAllocatorWithDefaultOptions);
}

// The text that `call` allocates; empty if it gives none.
template <class Entry, class... Arguments>
std::string onnx_text(const Entry& call, Arguments... arguments) {
  char* const raw = onnx::get<char*>(call, arguments...);
  if (raw == nullptr) return {};
  std::string text = raw;
  onnx::kAllocatorFree(onnx_allocator(), raw);
  return text;
}

Shape float_tensor_shape(const onnx::Owned<onnx::TypeInfo>& type, std::string_view role) {
  const auto* const tensor = onnx::get<const onnx::TensorInfo*>(onnx::kCastTypeInfoToTensorInfo, type.get());
  if (tensor == nullptr || onnx::get<int>(onnx::kGetTensorElementType, tensor) != onnx::kFloatElements) {
    throw Error(fmt::format("its {} is not an array of 32-bit floats", role));
  }
  Shape shape(onnx::get<std::size_t>(onnx::kGetDimensionsCount, tensor));
  onnx::kGetDimensions(tensor, shape.data(), shape.size());
  return shape;
}

}  // namespace

Network::Network(std::string_view bytes) {
  const onnx::Environment* const environment = onnx::environment();
  const auto options = onnx::make<onnx::SessionOptions>(onnx::kCreateSessionOptions);
  onnx::kSetIntraOpNumThreads(options.get(), 1);  // the scan gives each thread a clip
  session_ = onnx::make<onnx::Session>(onnx::kCreateSessionFromArray, environment, bytes.data(), bytes.size(),
                                       options.get());

  const auto inputs = onnx::get<std::size_t>(onnx::kSessionGetInputCount, session_.get());
  if (inputs != 1) throw Error(fmt::format("it has {} inputs, and an audio network has one", inputs));
  constexpr std::size_t kFirst = 0;
  input_name_ = onnx_text(onnx::kSessionGetInputName, session_.get(), kFirst, onnx_allocator());
  output_name_ = onnx_text(onnx::kSessionGetOutputName, session_.get(), kFirst, onnx_allocator());
  input_shape_ = float_tensor_shape(
      onnx::make<onnx::TypeInfo>(onnx::kSessionGetInputTypeInfo, session_.get(), kFirst), "input");
}

std::string Network::property(const char* key) const {
  const auto metadata = onnx::make<onnx::Metadata>(onnx::kSessionGetModelMetadata, session_.get());
  return onnx_text(onnx::kModelMetadataLookupCustomMetadataMap, metadata.get(), onnx_allocator(), key);
}

Tensor Network::run(Tensor input) const {
  const auto* const memory = onnx::get<const onnx::MemoryInfo*>(onnx::kAllocatorGetInfo, onnx_allocator());
  const auto given = onnx::make<onnx::Value>(onnx::kCreateTensorWithDataAsOrtValue, memory,
                                             input.values.data(), input.values.size() * sizeof(float),
                                             input.shape.data(), input.shape.size(), onnx::kFloatElements);
  const onnx::Value* const argument = given.get();
  const char* const input_name = input_name_.c_str();
  const char* const output_name = output_name_.c_str();
  constexpr std::size_t kOne = 1;
  const auto result = onnx::make<onnx::Value>(onnx::kRun, session_.get(), nullptr, &input_name, &argument,
                                              kOne, &output_name, kOne);

  Tensor output{float_tensor_shape(onnx::make<onnx::TypeInfo>(onnx::kGetTypeInfo, result.get()), "output")};
  const auto* const values =
      static_cast<const float*>(onnx::get<void*>(onnx::kGetTensorMutableData, result.get()));
  output.values.assign(values, values + std::reduce(output.shape.begin(), output.shape.end(), std::int64_t{1},
                                                    std::multiplies()));
  return output;
}

}  // namespace oddnote::audio
