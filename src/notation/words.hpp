#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "oddnote/sequence.hpp"

namespace oddnote::notation {

/// Cells as indices into their distinct words, so that each word is parsed once.
struct IndexedWords {
  std::vector<std::string_view> words;  ///< in order of first appearance; views into the cells
  std::vector<std::size_t> counts;      ///< how often each occurs
  std::vector<std::vector<Symbol>> rows;
};

/// Words stand between blanks. Where every cell is a list (`[2, -1]`, `['C', 'Am']`, `2,-1`), its punctuation
/// separates too; where every cell is one long run of letters, each letter is a word.
IndexedWords index_words(std::span<const std::string_view> cells);

}  // namespace oddnote::notation
