#include "notation/melody/metre.hpp"

#include <cmath>

#include "notation/cursor.hpp"

namespace oddnote::notation {
namespace {

// `std::remainder` is exact, and would take most of the time of reading a MIDI file.
double distance_from_grid(double offset, double span) {
  constexpr double kRounder = 0x1.8p52;  // a sum with it has no bits below 1
  return std::abs(offset - (offset / span + kRounder - kRounder) * span);
}

}  // namespace

float Metre::accent(double offset) const {
  constexpr float kWeakest = 1.0F / 16;
  constexpr double kOnTheBeat = 0.04;  // quarter notes: 20 ms at a moderate tempo, for played MIDI
  if (!known()) return 0;
  // The bar divides into its beats, by halves as far as that goes; a compound beat into three; then halves.
  int beats_in_span = compound() ? beats / 3 : beats;
  bool in_three = compound();
  double span = bar_length();
  float weight = 1;
  while (weight > kWeakest && distance_from_grid(offset, span) > kOnTheBeat) {
    int parts = 2;
    if (beats_in_span > 1) {
      parts = beats_in_span % 2 == 0 ? 2 : beats_in_span;
      beats_in_span /= parts;
    } else if (in_three) {
      parts = 3;
      in_three = false;
    }
    span /= parts;
    weight /= 2;
  }
  return weight;
}

int parse_beats(std::string_view text) {
  int beats = 0;
  for (Cursor sum(text); !sum.done(); sum.next())
    beats = std::min(beats + sum.number().value_or(0), Cursor::kMaxNumber);
  return beats;
}

}  // namespace oddnote::notation
