// ONNX Runtime's C interface. The library is loaded when a model is asked for, so the program runs without
// it.
#pragma once

#include <onnxruntime_c_api.h>

#include <memory>

namespace oddnote::audio::onnx {

/// Throws `Error` if ONNX Runtime cannot be loaded.
const OrtApi& api();

/// Unless `status` is null, frees it and throws `Error` with its message.
void check(OrtStatus* status);

struct Release {
  void operator()(OrtStatus* status) const { api().ReleaseStatus(status); }
  void operator()(OrtSession* session) const { api().ReleaseSession(session); }
  void operator()(OrtValue* value) const { api().ReleaseValue(value); }
  void operator()(OrtTypeInfo* info) const { api().ReleaseTypeInfo(info); }
  void operator()(OrtSessionOptions* options) const { api().ReleaseSessionOptions(options); }
  void operator()(OrtModelMetadata* metadata) const { api().ReleaseModelMetadata(metadata); }
};

template <class Object>
using Owned = std::unique_ptr<Object, Release>;

/// What `call` writes through its last argument. Throws `Error` if it fails.
template <class Result, class Function, class... Arguments>
Result get(Function call, Arguments... arguments) {
  Result result{};
  check(call(arguments..., &result));
  return result;
}

template <class Object, class Function, class... Arguments>
Owned<Object> make(Function call, Arguments... arguments) {
  return Owned<Object>(get<Object*>(call, arguments...));
}

/// The process's one environment, which neither logs nor reports usage. Throws as `api` does.
const OrtEnv* environment();

}  // namespace oddnote::audio::onnx
