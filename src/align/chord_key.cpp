#include "align/chord_key.hpp"

#include <array>
#include <cstdint>

namespace oddnote::align {
namespace {

// How much each triad speaks for C major or A minor: the tonics most, then the other diatonic triads, then
// the usual secondary dominants and borrowed chords.
constexpr std::array<int, 2 * kPitchClasses> kKeyWeights = {
    10, 0, 3, 1, 4, 8, 0, 8, 1, 2, 3, 1,  // major, from C
    0,  0, 7, 0, 6, 2, 0, 1, 0, 8, 0, 2,  // minor
};

Symbol moved_chord(Symbol chord, int semitones) {
  const int root = ((chord + semitones) % kPitchClasses + kPitchClasses) % kPitchClasses;
  return chord / kPitchClasses * kPitchClasses + root;
}

}  // namespace

int key_of(std::span<const Symbol> chords) {
  if (chords.empty()) return 0;
  int best_key = 0;
  std::int64_t best_fit = -1;
  for (int step = 0; step < kPitchClasses; ++step) {
    const int key = (chords.front() + step) % kPitchClasses;  // so that ties fall alike in every key
    std::int64_t fit = 0;
    for (const Symbol chord : chords) fit += kKeyWeights[moved_chord(chord, -key)];
    if (fit > best_fit) {
      best_fit = fit;
      best_key = key;
    }
  }
  return best_key;
}

std::vector<Symbol> transposed(std::span<const Symbol> chords, int semitones) {
  std::vector<Symbol> result;
  result.reserve(chords.size());
  for (const Symbol chord : chords) result.push_back(moved_chord(chord, semitones));
  return result;
}

}  // namespace oddnote::align
