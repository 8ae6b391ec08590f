// The part of ONNX Runtime's C interface that oddnote calls. That interface is a table of functions which is
// only ever appended to, so a function's place and signature are all that a caller needs: the program builds
// without ONNX Runtime and loads it when a model is asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace oddnote::audio::onnx {

struct Allocator;
struct Environment;
struct MemoryInfo;
struct Metadata;
struct RunOptions;
struct Session;
struct SessionOptions;
struct Status;
struct TensorInfo;
struct TypeInfo;
struct Value;

inline constexpr int kFloatElements = 1;
inline constexpr int kLogFatalOnly = 4;

/// Entry `place` of the table. Throws `Error` if ONNX Runtime cannot be loaded.
using AnyFunction = void (*)();
AnyFunction table_entry(std::size_t place);

/// Unless `status` is null, frees it and throws `Error` with its message.
void check(Status* status);

template <class Signature>
struct Function;

/// Calls an entry of the table. One that returns a status throws `Error` in place of it.
template <class Result, class... Arguments>
struct Function<Result(Arguments...)> {
  std::size_t place;

  auto operator()(Arguments... arguments) const {
    const auto function = reinterpret_cast<Result (*)(Arguments...)>(table_entry(place));
    if constexpr (std::is_same_v<Result, Status*>) {
      check(function(arguments...));
    } else {
      return function(arguments...);
    }
  }
};

template <class... Arguments>
using Call = Function<Status*(Arguments...)>;

// Named as in `struct OrtApi`.
inline constexpr Function<const char*(const Status*)> kGetErrorMessage{2};
inline constexpr Call<int, const char*, Environment**> kCreateEnv{3};
inline constexpr Call<const Environment*> kDisableTelemetryEvents{6};
inline constexpr Call<const Environment*, const void*, std::size_t, const SessionOptions*, Session**>
    kCreateSessionFromArray{8};
inline constexpr Call<Session*, const RunOptions*, const char* const*, const Value* const*, std::size_t,
                      const char* const*, std::size_t, Value**>
    kRun{9};
inline constexpr Call<SessionOptions**> kCreateSessionOptions{10};
inline constexpr Call<SessionOptions*, int> kSetIntraOpNumThreads{24};
inline constexpr Call<const Session*, std::size_t*> kSessionGetInputCount{30};
inline constexpr Call<const Session*, std::size_t, TypeInfo**> kSessionGetInputTypeInfo{33};
inline constexpr Call<const Session*, std::size_t, Allocator*, char**> kSessionGetInputName{36};
inline constexpr Call<const Session*, std::size_t, Allocator*, char**> kSessionGetOutputName{37};
inline constexpr Call<const MemoryInfo*, void*, std::size_t, const std::int64_t*, std::size_t, int, Value**>
    kCreateTensorWithDataAsOrtValue{49};
inline constexpr Call<Value*, void**> kGetTensorMutableData{51};
inline constexpr Call<const TypeInfo*, const TensorInfo**> kCastTypeInfoToTensorInfo{55};
inline constexpr Call<const TensorInfo*, int*> kGetTensorElementType{60};
inline constexpr Call<const TensorInfo*, std::size_t*> kGetDimensionsCount{61};
inline constexpr Call<const TensorInfo*, std::int64_t*, std::size_t> kGetDimensions{62};
inline constexpr Call<const Value*, TypeInfo**> kGetTypeInfo{66};
inline constexpr Call<Allocator*, void*> kAllocatorFree{76};
inline constexpr Call<const Allocator*, const MemoryInfo**> kAllocatorGetInfo{77};
inline constexpr Call<Allocator**> kGetAllocatorWithDefaultOptions{78};
inline constexpr Call<const Session*, Metadata**> kSessionGetModelMetadata{111};
inline constexpr Call<const Metadata*, Allocator*, const char*, char**> kModelMetadataLookupCustomMetadataMap{
    116};

/// Frees each kind of object through its own `Release` entry.
struct Release {
  void operator()(Status* status) const { Function<void(Status*)>{93}(status); }
  void operator()(Session* session) const { Function<void(Session*)>{95}(session); }
  void operator()(Value* value) const { Function<void(Value*)>{96}(value); }
  void operator()(TypeInfo* info) const { Function<void(TypeInfo*)>{98}(info); }
  void operator()(SessionOptions* options) const { Function<void(SessionOptions*)>{100}(options); }
  void operator()(Metadata* metadata) const { Function<void(Metadata*)>{118}(metadata); }
};

template <class Object>
using Owned = std::unique_ptr<Object, Release>;

/// What `call` writes through its last argument.
template <class Result, class Entry, class... Arguments>
Result get(const Entry& call, Arguments... arguments) {
  Result result{};
  call(arguments..., &result);
  return result;
}

template <class Object, class Entry, class... Arguments>
Owned<Object> make(const Entry& call, Arguments... arguments) {
  return Owned<Object>(get<Object*>(call, arguments...));
}

/// The process's one environment, which neither logs nor reports usage. Throws as `table_entry` does.
const Environment* environment();

}  // namespace oddnote::audio::onnx
