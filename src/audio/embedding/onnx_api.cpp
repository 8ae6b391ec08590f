#include "audio/embedding/onnx_api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

#include "audio/shared_library.hpp"
#include "oddnote/error.hpp"

namespace oddnote::audio::onnx {
namespace {

const OrtApiBase* load_library() try {
  std::vector<std::string> files = {"libonnxruntime.so.1", "libonnxruntime.1.dylib"};
  if (const char* const named = std::getenv("ODDNOTE_ONNXRUNTIME"); named != nullptr && *named != '\0')
    files = {named};
  return reinterpret_cast<decltype(&OrtGetApiBase)>(SharedLibrary(files).find("OrtGetApiBase"))();
} catch (const std::runtime_error& failure) {
  throw Error(
      fmt::format("a model needs ONNX Runtime; install it and set ODDNOTE_ONNXRUNTIME to its library ({})",
                  failure.what()));
}

const OrtApi* load_api() {
  // Some builds send usage data over the network, starting before any call could stop them.
  setenv("ORT_DISABLE_TELEMETRY", "1", 0);
  const OrtApiBase* const base = load_library();
  const OrtApi* const table = base->GetApi(ORT_API_VERSION);
  if (table == nullptr) {
    throw Error(fmt::format("a model needs ONNX Runtime 1.{} or later, not {}", ORT_API_VERSION,
                            base->GetVersionString()));
  }
  return table;
}

}  // namespace

const OrtApi& api() {
  static const OrtApi* const kApi = load_api();
  return *kApi;
}

void check(OrtStatus* status) {
  if (status == nullptr) return;
  const Owned<OrtStatus> owned(status);
  std::string message = api().GetErrorMessage(status);
  std::ranges::replace(message, '\n', ' ');
  throw Error("ONNX Runtime says: " + message);
}

const OrtEnv* environment() {
  static const OrtEnv* const kEnvironment = [] {
    const auto* const made = get<OrtEnv*>(api().CreateEnv, ORT_LOGGING_LEVEL_FATAL, "oddnote");
    check(api().DisableTelemetryEvents(made));
    return made;
  }();
  return kEnvironment;
}

}  // namespace oddnote::audio::onnx
