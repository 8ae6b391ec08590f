#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/byte_source.hpp"

// Faults and tricks in the chunks of WAV and AIFF files that FFmpeg does not see through.
namespace oddnote::audio {

/// The chunk that holds the samples. Offsets are from the start of the file.
struct SoundChunk {
  std::uint64_t start = 0;  ///< of its content, which its size precedes in four bytes
  std::uint64_t size = 0;   ///< as declared
  bool big_endian = false;
  bool holds_ogg = false;  ///< its content is a whole Ogg stream
};

/// Nothing unless a WAV or AIFF file starts at `offset`.
std::optional<SoundChunk> find_sound_chunk(const io::ByteSource& file, std::uint64_t offset);

/// If the samples go on past the declared size, as after a crash of the recorder or beyond 4 GB, the four
/// bytes that would declare the rest of the file. Otherwise empty.
std::string corrected_size(const io::ByteSource& file, const SoundChunk& chunk);

}  // namespace oddnote::audio
