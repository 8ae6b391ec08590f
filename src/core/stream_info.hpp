#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "oddnote/span.hpp"

namespace oddnote {

/// What the container and the decoder told about an audio file.
struct StreamInfo {
  std::string container;  ///< FFmpeg's name for it, found by content
  std::string codec;
  int sample_rate = 0;
  int channels = 0;
  double seconds = 0;                 ///< decoded
  double declared_seconds = 0;        ///< promised by a header; 0 if none does, or if it is only an estimate
  bool cut_short = false;             ///< the file ends before its stream does
  std::uint64_t unwritten_bytes = 0;  ///< zeros that fill the file from where it is cut short
  double understated_seconds = 0;     ///< what a header declares, if the file holds more
  double bit_rate = 0;                ///< bits of coded sound in a second
  std::vector<Span> errors;           ///< seconds at which data was corrupt or missing (the first few)

  template <class Archive>
  void serialize(Archive& archive) {
    archive(container, codec, sample_rate, channels, seconds, declared_seconds, cut_short, unwritten_bytes,
            understated_seconds, bit_rate, errors);
  }
};

}  // namespace oddnote
