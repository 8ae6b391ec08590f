#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::notation {

/// The largest file, and the largest score unpacked from an `.mxl`.
inline constexpr std::uint64_t kMaxBytes = std::uint64_t{128} << 20;

struct ReadOptions {
  bool play_repeats = false;
  std::optional<int> track;  ///< from 1: the MIDI track, ABC voice, kern spine or MusicXML part
  std::string encoding;      ///< of text formats, as `io::decode` takes it
};

/// Header fields in the file's order, each under its format's own name: `R`, `COM`, `composer`, `artist`.
using Tags = std::vector<std::pair<std::string, std::string>>;

/// One tune, annotation or table row.
struct Piece {
  Sequence sequence;
  std::string error;               ///< if not empty, why this piece could not be read, and where
  std::vector<std::string> notes;  ///< what was skipped, oddities, and conventions used
  std::string title;
  Tags tags;
  std::string encoding;  ///< what its file was read as, if not UTF-8
};

/// Whether an extension, in lower case and with its dot, is that of a score or a chord sheet.
bool has_notation_extension(std::string_view extension);

/// Whether the start of a file (a few kilobytes) bears the mark of a format that `read_notation` reads.
bool looks_like_notation(std::string_view first_bytes);

/// The pieces in a file: at least one. The format is told by content first, and by `extension` second.
/// Throws `Error` when the file as a whole cannot be read, which includes its only piece being unreadable.
std::vector<Piece> read_notation(std::string bytes, std::string_view extension, const ReadOptions& options);

}  // namespace oddnote::notation
