#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "oddnote/location.hpp"

namespace oddnote::scanning {

enum class FileType : std::uint8_t { other, audio, notation, chroma };

/// What the name promises. Tables count as chroma only among `versions`.
FileType type_by_name(const std::filesystem::path& file, bool versions);

/// By name where that promises something, else by the first bytes.
FileType type_of(const Location& location, bool versions);

/// Whether its first bytes are those of audio; false if it cannot be read.
bool starts_as_audio(const Location& location);

/// Whether files of this name often hold something else than music: `.txt`, `.xml`, `.csv` and the like.
bool has_general_extension(const std::filesystem::path& file);

/// Up to 4 KiB from the start of a file. Throws `Error`.
std::string first_bytes(const Location& location);

}  // namespace oddnote::scanning
