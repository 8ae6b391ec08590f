#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace oddnote::notation {

enum class Format : std::uint8_t { midi, mxl, musicxml, abc, kern, lab, jams, sheet };

/// The format whose mark the start of a file bears. Chord sheets without directives have none.
std::optional<Format> format_by_content(std::string_view bytes);

/// The format that an extension, in lower case and with its dot, stands for.
std::optional<Format> format_by_extension(std::string_view extension);

}  // namespace oddnote::notation
