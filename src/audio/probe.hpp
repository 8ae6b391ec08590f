#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/byte_source.hpp"

namespace oddnote::audio {

/// What the headers of a file say.
struct Probed {
  double seconds = 0;  ///< 0 if unknown; an estimate where the format states no length
  /// Of the container and then of the stream, with keys in lower case and values in UTF-8. Each key is there
  /// once.
  std::vector<std::pair<std::string, std::string>> tags;
};

/// Decodes nothing. Throws `Error` if the file holds no audio.
Probed probe(const io::ByteSource& file);

}  // namespace oddnote::audio
