#include "audio/embedding/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "audio/analyser.hpp"
#include "audio/embedding/front_end.hpp"
#include "audio/embedding/hub.hpp"
#include "audio/embedding/network.hpp"
#include "audio/embedding/onnx_api.hpp"
#include "io/file.hpp"
#include "io/hash.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio {
namespace {

constexpr std::uint64_t kMostModelBytes = (std::uint64_t{1} << 31) - 1;  // the limit of the ONNX format
constexpr std::int64_t kMostDimensions = 8192;

std::vector<float> mean_over_time(const Tensor& output, double filled) {
  if (output.shape.empty() || output.values.empty() || output.shape.back() > kMostDimensions) {
    throw Error(fmt::format("the network's output must end in an axis of 1 to {} numbers", kMostDimensions));
  }
  std::vector<float> mean(static_cast<std::size_t>(output.shape.back()));
  const std::size_t steps = output.values.size() / mean.size();
  const auto heard = static_cast<std::size_t>(std::ceil(filled * static_cast<double>(steps)));
  for (std::size_t step = 0; step < heard; ++step) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += output.values[step * mean.size() + i];
  }
  for (float& value : mean) value /= static_cast<float>(heard);
  return mean;
}

// The first that the network runs on. The last is not tried here, since the caller reports its failure.
FrontEnd accepted_front_end(const Network& network) {
  const std::vector<Shape> shapes = FrontEnd::shapes_to_try(network.input_shape());
  const std::string rate = network.property("sample_rate");
  for (std::size_t i = 0; i + 1 < shapes.size(); ++i) {
    try {
      const FrontEnd front_end(shapes[i], rate);
      network.run(front_end.prepare({}).tensor);
      return front_end;
    } catch (const Error&) {
      continue;
    }
  }
  return {shapes.back(), rate};
}

}  // namespace

struct Model::Loaded {
  explicit Loaded(const std::string& bytes)
      : key(io::hash_bytes(bytes).hex()),
        network(bytes),
        front_end(accepted_front_end(network)),
        dimension(embed({}).size()) {}

  std::vector<float> embed(std::span<const float> samples) const {
    FrontEnd::Input input = front_end.prepare(samples);
    return mean_over_time(network.run(std::move(input.tensor)), input.filled);
  }

  std::string key;
  Network network;
  FrontEnd front_end;
  std::size_t dimension;
};

Model::Model(const std::string& name_or_file) {
  onnx::environment();  // before a download that would be of no use without it
  const std::filesystem::path file = find_model(name_or_file);
  try {
    loaded_ = std::make_unique<Loaded>(io::read_file(file, kMostModelBytes));
  } catch (const Error& error) {
    throw Error(fmt::format("cannot use the model {}: {}", file.string(), error.what()));
  }
}

Model::Model(Model&&) noexcept = default;
Model::~Model() = default;

std::string Model::key() const { return loaded_->key; }

std::size_t Model::dimension() const { return loaded_->dimension; }

std::size_t Model::window() const {
  return static_cast<std::size_t>(std::ceil(loaded_->front_end.seconds() * kRate));
}

std::vector<float> Model::embed(std::span<const float> samples) const {
  std::vector<float> embedding = loaded_->embed(samples);
  if (embedding.size() != dimension())
    throw Error("the network's embedding changes size with the length of the sound");
  if (!std::ranges::all_of(embedding, [](float value) { return std::isfinite(value); })) {
    throw Error("the network's embedding of it is not finite");
  }
  return embedding;
}

}  // namespace oddnote::audio
