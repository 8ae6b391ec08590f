#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace oddnote::io {

struct Decoded {
  std::string text;      ///< UTF-8, without a byte-order mark
  std::string encoding;  ///< what the bytes were read as; empty for UTF-8
  std::size_t mark = 0;  ///< the length of their byte-order mark
};

/// Reads bytes as their byte-order mark says, else in `encoding`. If that is empty, they are UTF-8 or else
/// Windows-1252. Throws `Error` for an unknown name, and for bytes that the named encoding does not have.
Decoded decode(std::string bytes, std::string_view encoding);

/// New text for the bytes of `Decoded::text` from `begin` up to `end`.
struct Splice {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

/// `bytes` with the splices, which are in order and apart, and every other byte as it was. Throws `Error` if
/// the encoding cannot hold the new text.
std::string spliced(std::string_view bytes, const Decoded& decoded, std::span<const Splice> splices);

}  // namespace oddnote::io
