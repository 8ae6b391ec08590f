#pragma once

#include <cstdint>
#include <optional>

#include "audio/decode/container.hpp"

// FFmpeg tells neither of missing Ogg pages nor of a missing end, but the pages' headers do.
namespace oddnote::audio {

/// Whether pages are lost or overwritten between the two that start at these offsets.
bool ogg_pages_lost(const Container& container, std::uint64_t from, std::uint64_t to);

/// Where the next link of a chain starts, if that is after the page of sound at `from` and not after `to`.
std::optional<std::uint64_t> find_ogg_link(const Container& container, std::uint64_t from, std::uint64_t to);

enum class OggEnd : std::uint8_t {
  closed,  ///< a page marks the end of the stream
  open,    ///< none does, but the last is whole
  cut,
};

/// How the file ends after the page that starts at `from`.
OggEnd find_ogg_end(const Container& container, std::uint64_t from);

}  // namespace oddnote::audio
