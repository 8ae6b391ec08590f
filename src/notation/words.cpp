#include "notation/words.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>

#include "notation/cursor.hpp"

namespace oddnote::notation {
namespace {

constexpr std::string_view kWordBlanks = " \t\r\n\v\f";
constexpr std::string_view kListMarks = "[],;'\"";

// Numbers the distinct words. A table holds millions of words but few distinct ones, nearly all short, so
// a small cache keyed by the word's own bytes answers most look-ups.
class WordNumbers {
 public:
  explicit WordNumbers(IndexedWords& index) : index_(index) {}

  /// `last_bytes` holds the word's last eight bytes.
  Symbol count(std::string_view word, std::uint64_t last_bytes) {
    constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
    Slot& slot = cache_[last_bytes * kGoldenRatio >> (64 - kCacheBits)];
    if (slot.bytes != last_bytes || slot.size != word.size() || word.size() > sizeof last_bytes) {
      slot = {last_bytes, word.size(), look_up(word)};
    }
    ++index_.counts[slot.number];
    return slot.number;
  }

 private:
  static constexpr int kCacheBits = 12;
  struct Slot {
    std::uint64_t bytes = 0;
    std::size_t size = 0;
    Symbol number = 0;
  };

  Symbol look_up(std::string_view word) {
    const auto [entry, added] = numbers_.try_emplace(word, static_cast<Symbol>(numbers_.size()));
    if (added) {
      index_.words.push_back(word);
      index_.counts.push_back(0);
    }
    return entry->second;
  }

  IndexedWords& index_;
  std::unordered_map<std::string_view, Symbol> numbers_;
  std::vector<Slot> cache_ = std::vector<Slot>(std::size_t{1} << kCacheBits);
};

bool is_list(std::string_view cell) {
  if (cell.starts_with('[')) return cell.ends_with(']') && (contains(cell, ",") || !contains(cell, "] "));
  const auto marks = std::ranges::count(cell, ',') + std::ranges::count(cell, ';');
  return !contains(cell, "(") && std::ranges::count(cell, ' ') <= marks &&
         (!contains(cell, " ") || contains(cell, ", ") || contains(cell, "; "));
}

bool are_letter_runs(std::span<const std::string_view> cells) {
  constexpr std::size_t kLongRun = 8;  // longer than any chord made of letters alone
  return std::ranges::all_of(cells, [](auto cell) { return std::ranges::all_of(cell, is_letter); }) &&
         std::ranges::any_of(cells, [](auto cell) { return cell.size() >= kLongRun; });
}

}  // namespace

IndexedWords index_words(std::span<const std::string_view> cells) {
  std::array<bool, 256> separates{};
  for (const unsigned char blank : kWordBlanks) separates[blank] = true;
  if (std::ranges::all_of(cells, is_list)) {
    for (const unsigned char mark : kListMarks) separates[mark] = true;
  }
  const std::size_t longest_word = are_letter_runs(cells) ? 1 : std::string_view::npos;

  IndexedWords index;
  index.rows.reserve(cells.size());
  WordNumbers numbers(index);
  std::vector<Symbol> row;
  for (const std::string_view cell : cells) {
    row.clear();
    for (std::size_t at = 0; at < cell.size();) {
      const std::size_t start = at;
      std::uint64_t last_bytes = 0;
      while (at < cell.size() && at - start < longest_word &&
             !separates[static_cast<unsigned char>(cell[at])]) {
        last_bytes = last_bytes << 8 | static_cast<unsigned char>(cell[at++]);
      }
      if (at > start) {
        row.push_back(numbers.count(cell.substr(start, at - start), last_bytes));
      } else {
        ++at;
      }
    }
    index.rows.push_back(row);
  }
  return index;
}

}  // namespace oddnote::notation
