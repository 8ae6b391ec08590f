// ChordPro and plain chord sheets. People mix the two, so one reader takes both.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "io/text.hpp"
#include "notation/chords/sheet_line.hpp"
#include "notation/cursor.hpp"
#include "notation/header.hpp"
#include "notation/limits.hpp"
#include "notation/readers.hpp"
#include "notation/remarks.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

// The Latin letter for a Cyrillic one that looks the same and begins a word, as a chord typed in Russian
// does.
std::optional<char> take_lookalike(Cursor& text, std::string_view before) {
  constexpr std::array<std::pair<std::string_view, char>, 5> kLookalikes = {
      {{"\u0410", 'A'}, {"\u0412", 'B'}, {"\u0421", 'C'}, {"\u0415", 'E'}, {"\u041D", 'H'}}};
  if (!before.empty() && (before.back() & 0x80) != 0) return std::nullopt;
  // Alone, some of them are words of lyrics.
  if (!is_one_of(text.peek(2), "m#b7")) return std::nullopt;
  for (const auto& [cyrillic, latin] : kLookalikes) {
    if (text.eat(cyrillic)) return latin;
  }
  return std::nullopt;
}

// Without the markup of chord sites, and with plain blanks.
std::string without_markup(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (Cursor rest(text); !rest.done();) {
    plain += rest.take(rest.rest().find_first_of("[<\xC2\xD0\xE3"));
    if (rest.eat("[ch]")) {
      plain += '[';
    } else if (rest.eat("[/ch]")) {
      plain += ']';
    } else if (rest.eat_any({"\u00A0", "\u3000"})) {
      plain += ' ';
    } else if (const auto latin = take_lookalike(rest, plain)) {
      plain += *latin;
    } else if (!rest.eat_any({"[tab]", "[/tab]", "<b>", "</b>", "<i>", "</i>", "<u>", "</u>", "<br>", "<pre>",
                              "</pre>"})) {
      plain += rest.take(1);
    }
  }
  std::ranges::replace(plain, '\0', ' ');
  return plain;
}

// The name in a line such as `{title: Help}`, in lower case; empty for other lines.
std::string directive_of(std::string_view line) {
  if (!line.starts_with('{') || !line.ends_with('}')) return {};
  line = io::trim(line.substr(1));
  return io::lower(line.substr(0, line.find_first_of(": }")));
}

// Blanks out comments, and the environments that hold tablature or other notation.
void hide_other_text(std::span<std::string_view> lines) {
  bool hidden = false;
  for (std::string_view& line : lines) {
    line = io::trim(line);
    const std::string directive = directive_of(line);
    if (!directive.empty()) {
      hidden = directive == "sot" || directive == "start_of_tab" || directive == "start_of_abc" ||
               directive == "start_of_ly" ||
               (hidden && directive != "eot" && !directive.starts_with("end_of_") &&
                !directive.starts_with("start_of_"));
    } else if (hidden || line.starts_with('#')) {
      line = {};
    }
  }
}

// The fret in `Capo 2`, `Capo on 3rd fret` or `{capo: 2}`.
std::optional<int> capo_fret(std::string_view line) {
  constexpr std::size_t kReach = 16;
  constexpr int kHighestFret = 12;
  const std::size_t at = io::lower(line).find("capo");
  if (at == std::string::npos) return std::nullopt;
  Cursor text(line.substr(at, kReach));
  text.take(text.rest().find_first_of("0123456789"));
  const auto fret = text.number();
  return fret > 0 && fret <= kHighestFret ? fret : std::nullopt;
}

class Song {
 public:
  Song(const SheetStyle& style, bool play_repeats) : style_(style), play_repeats_(play_repeats) {
    if (style.naming != Naming::english) remarks_.add(naming_note(style.naming));
  }

  void read_line(std::string_view text, std::size_t number) {
    if (const auto fret = capo_fret(text))
      remarks_.add("chords are as written, under a capo", fmt::format("fret {}", *fret));
    if (const std::string directive = directive_of(text); !directive.empty())
      return read_directive(directive, number);
    const SheetLine line = read_sheet_line(text, style_);
    for (const std::string_view word : line.unknown)
      remarks_.add("unknown chords were skipped", word, number);
    written_ += line.chords.size();
    for (int pass = 0; pass < (play_repeats_ ? line.plays : 1); ++pass) {
      for (const SheetChord& chord : line.chords) add(chord.symbol, number);
    }
  }

  Piece finish() {
    if (sequence_.symbols.empty()) throw Error("no line of chords was found");
    return {.sequence = std::move(sequence_), .notes = remarks_.lines()};
  }

 private:
  void read_directive(std::string_view name, std::size_t number) {
    if (name == "soc" || name == "start_of_chorus") {
      chorus_.clear();
      in_chorus_ = true;
    }
    if (name == "eoc" || name == "end_of_chorus") in_chorus_ = false;
    if (name == "transpose") remarks_.add("chords are as written, before {transpose}");
    if (name != "chorus" || !play_repeats_ || in_chorus_) return;
    for (const Symbol symbol : chorus_) add(symbol, number);
  }

  void add(Symbol symbol, std::size_t number) {
    check_limit(++played_, kMaxEvents, "chords");
    check_limit(played_ / written_, kMaxExpansion, "times the written length, with repeats played");
    if (in_chorus_) chorus_.push_back(symbol);
    if (symbol == kNoChord || (!sequence_.symbols.empty() && sequence_.symbols.back() == symbol)) return;
    sequence_.symbols.push_back(symbol);
    sequence_.places.push_back(static_cast<float>(number));
  }

  SheetStyle style_;
  bool play_repeats_;
  Sequence sequence_{.alphabet = Alphabet::chords, .place_unit = PlaceUnit::line};
  Remarks remarks_;
  std::vector<Symbol> chorus_;
  bool in_chorus_ = false;
  std::size_t written_ = 0;
  std::size_t played_ = 0;
};

// ChordPro's directives of metadata. `{meta: name value}` makes any other.
Tags sheet_tags(std::span<const std::string_view> lines) {
  constexpr std::array<std::string_view, 15> kNames = {
      "title", "sorttitle", "subtitle", "artist", "composer", "lyricist", "arranger", "copyright",
      "album", "year",      "key",      "time",   "tempo",    "duration", "tag"};
  Tags tags;
  for (const std::string_view line : lines) {
    const std::string directive = directive_of(line);
    if (directive.empty()) continue;
    Cursor value(io::trim(line.substr(1, line.size() - 2)).substr(directive.size()));
    value.take_all(": \t");
    const std::string name = directive == "t" ? "title" : directive == "st" ? "subtitle" : directive;
    if (std::ranges::find(kNames, name) != kNames.end()) add_tag(tags, name, value.rest());
    if (name != "meta") continue;
    const std::string_view own_name = value.take_through(' ');
    add_tag(tags, own_name, value.rest());
  }
  return tags;
}

// The line at which each song starts. A {new_song} before any music starts none.
std::vector<std::size_t> song_starts(std::span<const std::string_view> lines) {
  std::vector<std::size_t> starts;
  bool open = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string directive = directive_of(lines[at]);
    if (directive == "new_song" || directive == "ns") {
      open = false;
      start = at;
    } else if (!open && directive.empty() && !lines[at].empty()) {
      open = true;
      starts.push_back(start);
    }
  }
  return starts;
}

}  // namespace

std::vector<Piece> read_sheet(std::string_view text, const ReadOptions& options) {
  if (is_binary(text)) throw Error("binary data, not a score or a chord sheet");
  const std::string plain = without_markup(text);
  std::vector<std::string_view> lines = io::split_lines(plain);
  hide_other_text(lines);
  const std::vector<std::size_t> starts = song_starts(lines);
  if (starts.empty()) throw Error("no line of chords was found");
  const SheetStyle style = guess_sheet_style(lines);
  return read_each(starts.size(), [&](std::size_t index) {
    Song song(style, options.play_repeats);
    const std::size_t end = index + 1 < starts.size() ? starts[index + 1] : lines.size();
    for (std::size_t at = starts[index]; at < end; ++at) song.read_line(lines[at], at + 1);
    return with_header(song.finish(),
                       sheet_tags(std::span(lines).subspan(starts[index], end - starts[index])), {"title"});
  });
}

}  // namespace oddnote::notation
