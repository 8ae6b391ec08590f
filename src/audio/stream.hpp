#pragma once

#include <span>

#include "audio/analyser.hpp"
#include "core/health.hpp"
#include "core/stream_info.hpp"
#include "io/byte_source.hpp"

namespace oddnote::audio {

struct StreamFacts {
  StreamInfo info;
  Health health;
};

/// Decodes a file once, in blocks, and feeds its mono mix and spectrogram to `analysers`. Memory does not
/// grow with its length. A damaged file gives what can be decoded; one that gives nothing throws `Error`.
StreamFacts stream_audio(const io::ByteSource& file, std::span<Analyser* const> analysers);

/// Whether a file starts as audio does. For names that do not tell; false if the file cannot be read.
bool looks_like_audio(const io::ByteSource& file);

}  // namespace oddnote::audio
