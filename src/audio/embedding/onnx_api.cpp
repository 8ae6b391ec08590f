#include "audio/embedding/onnx_api.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "oddnote/error.hpp"

namespace oddnote::audio::onnx {
namespace {

// The library stays loaded, since its environment lasts as long as the process.
const OrtApi* load_api() {
  // Some builds send usage data over the network, starting before any call could stop them.
  setenv("ORT_DISABLE_TELEMETRY", "1", 0);
  const char* const named = std::getenv("ODDNOTE_ONNXRUNTIME");
  const char* const path = named != nullptr && *named != '\0' ? named : "libonnxruntime.so.1";
  void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  void* const entry = library == nullptr ? nullptr : dlsym(library, "OrtGetApiBase");
  if (entry == nullptr) {
    throw Error(fmt::format(
        "a model needs ONNX Runtime; install it and set ODDNOTE_ONNXRUNTIME to its library ({})", dlerror()));
  }
  const OrtApiBase* const base = reinterpret_cast<decltype(&OrtGetApiBase)>(entry)();
  const OrtApi* const table = base->GetApi(ORT_API_VERSION);
  if (table == nullptr) {
    throw Error(fmt::format("a model needs ONNX Runtime 1.{} or later, and {} is {}", ORT_API_VERSION, path,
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
