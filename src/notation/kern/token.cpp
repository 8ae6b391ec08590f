#include "notation/kern/token.hpp"

#include <cmath>

#include "notation/cursor.hpp"
#include "notation/pitch.hpp"

namespace oddnote::notation {
namespace {

constexpr std::size_t kMaxKernSigns = 8;  // octave letters, accidentals or zeros in a row

// `4` is a quarter, `0` a breve, `00` a long, and `3%2` two thirds of a whole note.
double take_reciprocal(Cursor& text) {
  const std::size_t zeros = std::min(text.take_all("0").size(), kMaxKernSigns);
  const auto divisor = text.number();
  if (!divisor) return std::ldexp(4.0, static_cast<int>(zeros));
  return 4.0 * (text.eat("%") ? text.number().value_or(1) : 1) / *divisor;
}

// `c` is middle C, `cc` the octave above, `C` the one below.
int take_kern_pitch(Cursor& text) {
  const char letter = text.peek();
  const int count = static_cast<int>(std::min(text.take_all({&letter, 1}).size(), kMaxKernSigns));
  return kMiddleC + letter_pitch(letter) + kOctave * (is_lower(letter) ? count - 1 : -count);
}

}  // namespace

KernNote parse_kern_note(std::string_view token) {
  KernNote note;
  int shift = 0;
  int dots = 0;
  for (Cursor text(token); !text.done();) {
    if (is_digit(text.peek()) && !note.length) {
      note.length = take_reciprocal(text);
    } else if (is_note_letter(text.peek()) && !note.pitch) {
      note.pitch = take_kern_pitch(text);
    } else {
      const char sign = text.next();
      dots += sign == '.' ? 1 : 0;
      shift += sign == '#' ? 1 : sign == '-' ? -1 : 0;
      note.rest |= sign == 'r';
      note.grace |= sign == 'q' || sign == 'Q';
      note.tied_on |= sign == '[' || sign == '_';
      note.tied_back |= sign == ']' || sign == '_';
    }
  }
  if (note.length) *note.length *= 2 - std::ldexp(1.0, -dots);
  if (note.rest) note.pitch.reset();  // letters on a rest only say where it is drawn
  if (note.pitch) *note.pitch += std::clamp(shift, -kOctave, kOctave);
  return note;
}

}  // namespace oddnote::notation
