#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace oddnote::scanning {

enum class FileType : std::uint8_t { other, audio, notation, chroma };

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& file);

/// What the name promises. Tables count as chroma only among `versions`.
FileType type_by_name(const std::filesystem::path& file, bool versions);

/// By name where that promises something, else by the first bytes.
FileType type_of(const std::filesystem::path& file, bool versions);

/// Whether files of this name often hold something else than music: `.txt`, `.xml`, `.csv` and the like.
bool has_general_extension(const std::filesystem::path& file);

/// Up to 4 KiB from the start of a file. Throws `Error`.
std::string first_bytes(const std::filesystem::path& file);

}  // namespace oddnote::scanning
