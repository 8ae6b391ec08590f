#pragma once

#include <mutex>
#include <optional>

#include "audio/probe.hpp"
#include "cache/store.hpp"
#include "oddnote/location.hpp"

namespace oddnote::scanning {

/// Reads the length and the tags of audio, through the cache, so that a warm scan need not load the decoder.
class HeaderReader {
 public:
  explicit HeaderReader(bool cache) : cache_(cache) {}

  /// May be called from several threads. Throws `Error`.
  audio::Probed read(const Location& location);

 private:
  bool cache_;
  std::once_flag opened_;
  std::optional<cache::Store> store_;
};

}  // namespace oddnote::scanning
