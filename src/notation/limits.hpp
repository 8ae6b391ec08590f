#pragma once

#include <cstddef>

// Beside `kMaxBytes`. Each lies far above real use, and together they bound the memory that a file can take.
namespace oddnote::notation {

/// Bytes in ABC, kern, `.lab` or a chord sheet.
inline constexpr std::size_t kMaxTextBytes = std::size_t{32} << 20;
/// XML tags or JSON values in one file.
inline constexpr std::size_t kMaxNodes = 10'000'000;
/// Notes and bars in all voices of one piece, or chords in one.
inline constexpr std::size_t kMaxEvents = 2'000'000;
/// Tunes or annotations in one file, and their symbols together.
inline constexpr std::size_t kMaxPieces = 100'000;
inline constexpr std::size_t kMaxFileSymbols = 20'000'000;
/// Voices, spines, parts or MIDI tracks in one piece.
inline constexpr std::size_t kMaxVoices = 1'000;
/// Sections in the playing order of an ABC `P:` field or a kern expansion list.
inline constexpr std::size_t kMaxSections = 1'000;
/// Depth of XML elements, JSON values and ABC part lists.
inline constexpr int kMaxNesting = 64;
/// How many times as long as written a piece may become when its repeats are played.
inline constexpr std::size_t kMaxExpansion = 64;

/// Throws `Error`, such as "over the limit of 1000 voices", if `count` is over `limit`.
void check_limit(std::size_t count, std::size_t limit, const char* what);

}  // namespace oddnote::notation
