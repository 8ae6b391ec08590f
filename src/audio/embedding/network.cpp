#include "audio/embedding/network.hpp"

#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "audio/embedding/onnx_api.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

using onnx::api;

OrtAllocator* onnx_allocator() { return onnx::get<OrtAllocator*>(api().GetAllocatorWithDefaultOptions); }

// The text that `call` allocates; empty if it gives none.
template <class Function, class... Arguments>
std::string onnx_text(Function call, Arguments... arguments) {
  char* const raw = onnx::get<char*>(call, arguments...);
  if (raw == nullptr) return {};
  std::string text = raw;
  onnx::check(api().AllocatorFree(onnx_allocator(), raw));
  return text;
}

Shape float_tensor_shape(const onnx::Owned<OrtTypeInfo>& type, std::string_view role) {
  const auto* const tensor =
      onnx::get<const OrtTensorTypeAndShapeInfo*>(api().CastTypeInfoToTensorInfo, type.get());
  if (tensor == nullptr || onnx::get<ONNXTensorElementDataType>(api().GetTensorElementType, tensor) !=
                               ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT) {
    throw Error(fmt::format("its {} is not an array of 32-bit floats", role));
  }
  Shape shape(onnx::get<std::size_t>(api().GetDimensionsCount, tensor));
  onnx::check(api().GetDimensions(tensor, shape.data(), shape.size()));
  return shape;
}

}  // namespace

Network::Network(std::string_view bytes) {
  const OrtEnv* const environment = onnx::environment();
  const auto options = onnx::make<OrtSessionOptions>(api().CreateSessionOptions);
  onnx::check(api().SetIntraOpNumThreads(options.get(), 1));  // the scan gives each thread a clip
  session_ = onnx::make<OrtSession>(api().CreateSessionFromArray, environment, bytes.data(), bytes.size(),
                                    options.get());

  const auto inputs = onnx::get<std::size_t>(api().SessionGetInputCount, session_.get());
  if (inputs != 1) throw Error(fmt::format("it has {} inputs, and an audio network has one", inputs));
  constexpr std::size_t kFirst = 0;
  input_name_ = onnx_text(api().SessionGetInputName, session_.get(), kFirst, onnx_allocator());
  output_name_ = onnx_text(api().SessionGetOutputName, session_.get(), kFirst, onnx_allocator());
  input_shape_ = float_tensor_shape(
      onnx::make<OrtTypeInfo>(api().SessionGetInputTypeInfo, session_.get(), kFirst), "input");
}

std::string Network::property(const char* key) const {
  const auto metadata = onnx::make<OrtModelMetadata>(api().SessionGetModelMetadata, session_.get());
  return onnx_text(api().ModelMetadataLookupCustomMetadataMap, metadata.get(), onnx_allocator(), key);
}

Tensor Network::run(Tensor input) const {
  const auto* const memory = onnx::get<const OrtMemoryInfo*>(api().AllocatorGetInfo, onnx_allocator());
  const auto given = onnx::make<OrtValue>(api().CreateTensorWithDataAsOrtValue, memory, input.values.data(),
                                          input.values.size() * sizeof(float), input.shape.data(),
                                          input.shape.size(), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
  const OrtValue* const argument = given.get();
  const char* const input_name = input_name_.c_str();
  const char* const output_name = output_name_.c_str();
  constexpr std::size_t kOne = 1;
  const auto result = onnx::make<OrtValue>(api().Run, session_.get(), nullptr, &input_name, &argument, kOne,
                                           &output_name, kOne);

  Tensor output{float_tensor_shape(onnx::make<OrtTypeInfo>(api().GetTypeInfo, result.get()), "output")};
  const auto* const values =
      static_cast<const float*>(onnx::get<void*>(api().GetTensorMutableData, result.get()));
  output.values.assign(values, values + std::reduce(output.shape.begin(), output.shape.end(), std::int64_t{1},
                                                    std::multiplies()));
  return output;
}

}  // namespace oddnote::audio
