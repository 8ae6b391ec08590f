#pragma once

#include <string>
#include <utility>
#include <vector>

namespace oddnote::audio {

/// A library that is loaded when its first function is asked for, and stays until the process ends.
class SharedLibrary {
 public:
  /// The first of `files` that loads is taken.
  explicit SharedLibrary(std::vector<std::string> files) : files_(std::move(files)) {}

  /// Throws `std::runtime_error` with the loader's complaint. Unlike an `Error`, that is no fault of one
  /// file.
  void* find(const char* function);

 private:
  std::vector<std::string> files_;
  void* handle_ = nullptr;
};

}  // namespace oddnote::audio

/// The address of a function of FFmpeg or libcurl, which a build may link instead of loading them.
#ifdef ODDNOTE_LINKED_LIBRARIES
#define ODDNOTE_FUNCTION_OF(library, function) (&::function)
#else
#define ODDNOTE_FUNCTION_OF(library, function) \
  reinterpret_cast<decltype(&::function)>((library).find(#function))
#endif
