#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::io {

/// Bytes in UTF-8, in Windows-1252 or under any byte-order mark, as valid UTF-8 without that mark.
std::string decode_text(std::string bytes);

/// Without the blanks at either end, no-break spaces included.
std::string_view trim(std::string_view text);

/// With A to Z in lower case.
std::string lower(std::string_view text);

/// The lines of a text, which may end in LF, CRLF or CR, without those ends.
std::vector<std::string_view> split_lines(std::string_view text);

/// The words between ASCII blanks.
std::vector<std::string_view> split_words(std::string_view text);

/// The number that is the whole of `text`, blanks aside.
std::optional<double> parse_number(std::string_view text);

enum class Form : std::uint8_t { composed, decomposed, compatible };

/// In Unicode's NFC, NFD or NFKC.
std::string normalised(std::string_view text, Form form);

/// Only the letters and digits, case-folded and normalised: equal for `Hip-Hop` and `hiphop `.
std::string spelling_key(std::string_view text);

/// Valid UTF-8 that `unescape_bytes` turns back: each stray byte, as in a file name from an old system,
/// becomes the private-use character U+10FF00 plus its value.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view text);

/// Safe for a terminal: control characters and invalid bytes are written as escapes.
std::string printable(std::string_view text);

}  // namespace oddnote::io
