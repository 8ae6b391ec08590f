#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace oddnote {

/// Callbacks that follow a long call. They run on any of its threads, but never two at once.
struct Monitor {
  /// `done` of `total` steps of a named stage are finished. A total of 0 means that it is not known.
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> progress;
  /// Polled often. Once it returns true, the call throws `Cancelled`.
  std::function<bool()> cancelled;
};

}  // namespace oddnote
