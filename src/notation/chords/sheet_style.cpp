#include <algorithm>
#include <set>

#include "io/text.hpp"
#include "notation/chords/sheet_line.hpp"
#include "notation/cursor.hpp"
#include "notation/pitch.hpp"

namespace oddnote::notation {
namespace {

constexpr std::size_t kLinesToJudgeBy = 1000;

// What a sheet gives under one style.
struct Yield {
  std::size_t lines = 0;
  std::size_t chords = 0;
  std::size_t spelt_minor = 0;    // chords with an `m`
  std::size_t german_roots = 0;   // `H7`, `Fis`
  std::size_t small_letters = 0;  // `a` for A minor
  std::set<int> roots;
};

Yield yield_of(const std::vector<std::string_view>& lines, const SheetStyle& style) {
  Yield yield;
  for (std::size_t at = 0; at < std::min(lines.size(), kLinesToJudgeBy); ++at) {
    const SheetLine line = read_sheet_line(lines[at], style);
    yield.lines += line.chords.empty() ? 0 : 1;
    for (const auto& [word, symbol] : line.chords) {
      if (symbol == kNoChord) continue;
      ++yield.chords;
      yield.roots.insert(symbol % kOctave);
      yield.spelt_minor += symbol >= kOctave && contains(word, "m") && !contains(word, "dim") ? 1 : 0;
      const bool sure = line.unknown.empty() &&
                        (line.chords.size() > 1 || !is_also_a_word(word) || contains(lines[at], "["));
      if (style.naming != Naming::german || !sure || parse_chord(word)) continue;
      ++(is_lower(word.front()) ? yield.small_letters : yield.german_roots);
    }
  }
  return yield;
}

}  // namespace

SheetStyle guess_sheet_style(const std::vector<std::string_view>& lines) {
  constexpr std::size_t kSmallLetterOneIn = 8;  // fewer are slips, or the names of strings
  constexpr std::size_t kFewestRoots = 2;       // "La La La" is not a song in solfège
  SheetStyle style;
  Yield yield = yield_of(lines, style);
  const auto adopt_if_better = [&](const SheetStyle& other) {
    constexpr std::size_t kChordLineOneIn = 4;  // with that many, the style in hand is the right one
    if (yield.lines * kChordLineOneIn > std::min(lines.size(), kLinesToJudgeBy)) return;
    Yield others = yield_of(lines, other);
    if (others.chords <= 2 * yield.chords || others.roots.size() < kFewestRoots) return;
    style = other;
    yield = std::move(others);
  };
  adopt_if_better({.round_brackets = true});
  adopt_if_better({.naming = Naming::solfege});
  if (style.naming == Naming::english) {
    const Yield german = yield_of(lines, {.naming = Naming::german, .round_brackets = style.round_brackets});
    if (german.german_roots > 0 || german.small_letters * kSmallLetterOneIn > german.chords)
      style.naming = Naming::german;
  }
  style.dash_is_minor = yield.spelt_minor == 0;
  return style;
}

bool is_binary(std::string_view text) {
  constexpr std::size_t kControlOneIn = 20;  // random bytes have one in ten
  const auto controls =
      std::ranges::count_if(text, [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' '); });
  return static_cast<std::size_t>(controls) * kControlOneIn > text.size();
}

bool looks_like_sheet(std::string_view text) {
  constexpr std::size_t kFewestLines = 3;
  constexpr std::size_t kFewestChords = 6;
  if (is_binary(text)) return false;
  const std::vector<std::string_view> lines = io::split_lines(text);
  const Yield yield = yield_of(lines, guess_sheet_style(lines));
  return yield.lines >= kFewestLines && yield.chords >= kFewestChords && yield.roots.size() > 1;
}

}  // namespace oddnote::notation
