#pragma once

#include <gmock/gmock.h>

#include <string>

#include "notation/notation.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {

inline const ReadOptions kPlayed = {.play_repeats = true};

/// The symbols as a sequence table prints them.
inline std::string spelt(const Sequence& sequence) {
  std::string text;
  for (const Symbol symbol : sequence.symbols)
    text += (text.empty() ? "" : " ") + symbol_name(sequence.alphabet, symbol);
  return text;
}

/// The only piece in a file.
inline Piece piece_in(const std::string& bytes, std::string_view extension, const ReadOptions& options = {}) {
  const std::vector<Piece> pieces = read_notation(bytes, extension, options);
  EXPECT_EQ(pieces.size(), 1);
  return pieces.front();
}

inline std::string symbols_in(const std::string& bytes, std::string_view extension,
                              const ReadOptions& options = {}) {
  return spelt(piece_in(bytes, extension, options).sequence);
}

/// Why a file is refused.
inline std::string refusal(const std::string& bytes, std::string_view extension,
                           const ReadOptions& options = {}) {
  try {
    read_notation(bytes, extension, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "it was read";
}

inline std::string times(std::size_t count, std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

inline auto has_note(const std::string& part) { return testing::Contains(testing::HasSubstr(part)); }

}  // namespace oddnote::notation
