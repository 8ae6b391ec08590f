#include "notation/abc/macros.hpp"

#include <algorithm>
#include <optional>

#include "io/text.hpp"
#include "notation/cursor.hpp"
#include "notation/limits.hpp"
#include "notation/pitch.hpp"

namespace oddnote::notation {
namespace {

constexpr std::size_t kLongestMacroTarget = 31;  // both are the standard's limits
constexpr std::size_t kLongestMacroText = 200;
constexpr std::size_t kMaxMacros = 128;
constexpr std::string_view kScaleLetters = "CDEFGAB";
constexpr int kScaleSteps = 7;

// What the `n` of a transposing macro stands for.
struct MacroNote {
  std::string_view accidental;
  int step = 0;  // from C
};

std::optional<MacroNote> take_macro_note(Cursor& text) {
  constexpr std::size_t kMostMarks = 4;
  MacroNote note{Cursor(text.rest().substr(0, 2)).take_all("^_=")};
  text.take(note.accidental.size());
  if (!is_note_letter(text.peek())) return std::nullopt;
  const char letter = text.next();
  note.step = static_cast<int>(kScaleLetters.find(static_cast<char>(letter & ~0x20))) +
              (is_lower(letter) ? kScaleSteps : 0);
  for (std::size_t marks = 0; marks < kMostMarks && is_one_of(text.peek(), "',"); ++marks)
    note.step += text.next() == ',' ? -kScaleSteps : kScaleSteps;
  return note;
}

std::string spell_step(int step) {
  std::string marks;
  for (; step < 0; step += kScaleSteps) marks += ',';
  for (; step >= kScaleSteps; step -= kScaleSteps) marks += '\'';
  return kScaleLetters[step] + marks;
}

// Quoted text, a decoration or a field within the line: its letters are no music. Empty if none comes next.
std::string_view take_verbatim(Cursor& text) {
  constexpr std::size_t kLongestDecoration = 32;
  const std::string_view rest = text.rest();
  if (text.peek() == '!') {  // alone, it is an old line break
    const std::size_t end = rest.substr(0, kLongestDecoration).find_first_of("!| ", 1);
    return text.take(end != std::string_view::npos && rest[end] == '!' ? end + 1 : 0);
  }
  const bool field = text.peek() == '[' && is_letter(text.peek(1)) && text.peek(2) == ':';
  if (!field && text.peek() != '"') return {};
  return text.take(std::min(rest.find(field ? ']' : '"', 1), rest.size()) + 1);
}

// Moves past `target` if it comes next, whole: `~G` is not the start of `~G2` or `~G,`.
bool take_target(Cursor& text, std::string_view target, std::optional<MacroNote>& note) {
  Cursor ahead = text;
  note.reset();
  for (Cursor wanted(target); !wanted.done();) {
    if (const std::string_view verbatim = take_verbatim(wanted); !verbatim.empty()) {
      if (!ahead.eat(verbatim)) return false;
    } else if (wanted.eat("n")) {
      if (note = take_macro_note(ahead); !note) return false;
    } else if (!ahead.eat(wanted.take(1))) {
      return false;
    }
  }
  if (is_one_of(ahead.peek(), "0123456789/',")) return false;
  text = ahead;
  return true;
}

// In a transposing macro, the letters around `n` are the notes around its note. `x`, `y` and `z` stay rests.
void write_replacement(std::string_view replacement, std::optional<MacroNote> note, std::string& out) {
  for (Cursor text(replacement); !text.done();) {
    if (const std::string_view verbatim = take_verbatim(text); !verbatim.empty()) {
      out += verbatim;
    } else if (const char sign = text.next(); note && sign >= 'h' && sign <= 'w') {
      if (sign == 'n') out += note->accidental;
      out += spell_step(note->step + sign - 'n');
    } else {
      out += sign;
    }
  }
}

}  // namespace

bool AbcMacros::define(char field, std::string_view value) {
  if (field != 'm' && field != 'U') return true;
  const std::size_t equals = value.find('=');
  const std::string_view target = io::trim(value.substr(0, equals));
  if (equals == std::string_view::npos || target.empty()) return false;
  if (field == 'U') {
    const char letter = static_cast<char>(target[0] | 0x20);
    if (target.size() > 1 || (target != "~" && (letter < 'h' || letter > 'w'))) return false;
    if (!contains(symbols_, target)) symbols_ += target;
    return true;
  }
  const std::string_view replacement = io::trim(value.substr(equals + 1));
  if (target.size() > kLongestMacroTarget || replacement.size() > kLongestMacroText) return false;
  std::erase_if(macros_, [&](const Macro& macro) { return macro.target == target; });
  if (macros_.size() == kMaxMacros) return false;
  macros_.insert(macros_.begin(), {target, replacement});
  return true;
}

bool AbcMacros::concerns(std::string_view line) const {
  return !macros_.empty() || !symbols_.empty() || contains(line, "[m:") || contains(line, "[U:");
}

std::string AbcMacros::expand(std::string_view line) {
  const std::size_t most = std::min(kMaxTextBytes, kLongestMacroText + kMaxExpansion * line.size());
  std::string out;
  for (Cursor text(line); !text.done();) {
    std::optional<MacroNote> note;
    const auto macro =
        std::ranges::find_if(macros_, [&](const Macro& one) { return take_target(text, one.target, note); });
    if (macro != macros_.end()) {
      write_replacement(macro->replacement, note, out);
      check_limit(out.size(), most, "bytes in a line with its macros written out");
    } else if (const std::string_view verbatim = take_verbatim(text); !verbatim.empty()) {
      if (verbatim.starts_with('[') && verbatim.ends_with(']'))
        define(verbatim[1], verbatim.substr(3, verbatim.size() - 4));
      out += verbatim;
    } else {
      const char sign = text.next();
      out += is_one_of(sign, symbols_) ? ' ' : sign;
    }
  }
  return out;
}

}  // namespace oddnote::notation
