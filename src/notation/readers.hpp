#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "notation/notation.hpp"

// One reader for each format. Each returns at least one piece or throws `Error`; `text` is UTF-8.
namespace oddnote::notation {

std::vector<Piece> read_midi(std::string_view bytes, const ReadOptions& options);
std::vector<Piece> read_abc(std::string_view text, const ReadOptions& options);
std::vector<Piece> read_kern(std::string_view text, const ReadOptions& options);
std::vector<Piece> read_musicxml(std::string_view bytes, const ReadOptions& options);
std::vector<Piece> read_mxl(std::string_view bytes, const ReadOptions& options);
std::vector<Piece> read_lab(std::string_view text, const ReadOptions& options);
std::vector<Piece> read_jams(std::string_view text, const ReadOptions& options);
/// ChordPro, and plain sheets with chords over lyrics.
std::vector<Piece> read_sheet(std::string_view text, const ReadOptions& options);

/// Calls `read(i)` for each of the `count` pieces in a file. An `Error` spoils only the piece that threw it.
std::vector<Piece> read_each(std::size_t count, const std::function<Piece(std::size_t)>& read);

}  // namespace oddnote::notation
