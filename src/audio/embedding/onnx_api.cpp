#include "audio/embedding/onnx_api.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "oddnote/error.hpp"

namespace oddnote::audio::onnx {
namespace {

constexpr std::uint32_t kApiVersion = 17;  // of release 1.17

struct ApiBase {
  const AnyFunction* (*table)(std::uint32_t version);
  const char* (*release)();
};

// The library stays loaded, since its environment lasts as long as the process.
const AnyFunction* load_table() {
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
  const ApiBase* const base = reinterpret_cast<const ApiBase* (*)()>(entry)();
  const AnyFunction* const table = base->table(kApiVersion);
  if (table == nullptr) {
    throw Error(fmt::format("a model needs ONNX Runtime 1.{} or later, and {} is {}", kApiVersion, path,
                            base->release()));
  }
  return table;
}

}  // namespace

AnyFunction table_entry(std::size_t place) {
  static const AnyFunction* const kTable = load_table();
  return kTable[place];
}

void check(Status* status) {
  if (status == nullptr) return;
  const Owned<Status> owned(status);
  std::string message = kGetErrorMessage(status);
  std::ranges::replace(message, '\n', ' ');
  throw Error("ONNX Runtime says: " + message);
}

const Environment* environment() {
  static const Environment* const kEnvironment = [] {
    const auto* const made = get<Environment*>(kCreateEnv, kLogFatalOnly, "oddnote");
    kDisableTelemetryEvents(made);
    return made;
  }();
  return kEnvironment;
}

}  // namespace oddnote::audio::onnx
