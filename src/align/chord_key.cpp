#include "align/chord_key.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "align/pairwise.hpp"

namespace oddnote::align {
namespace {

// How much each triad speaks for C major or A minor: the tonics most, then the other diatonic triads, then
// the usual secondary dominants and borrowed chords.
constexpr std::array<int, 2 * kPitchClasses> kKeyWeights = {
    10, 0, 3, 1, 4, 8, 0, 8, 1, 2, 3, 1,  // major, from C
    0,  0, 7, 0, 6, 2, 0, 1, 0, 8, 0, 2,  // minor
};

}  // namespace

int key_of(std::span<const Symbol> chords) {
  if (chords.empty()) return 0;
  int best_key = 0;
  std::int64_t best_fit = -1;
  for (int step = 0; step < kPitchClasses; ++step) {
    const int key = (chords.front() + step) % kPitchClasses;  // so that ties fall alike in every key
    std::int64_t fit = 0;
    for (const Symbol chord : chords) fit += kKeyWeights[transposed(chord, -key)];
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
  for (const Symbol chord : chords) result.push_back(transposed(chord, semitones));
  return result;
}

int closest_transposition(std::span<const Symbol> chords, std::span<const Symbol> model) {
  std::vector<std::vector<Symbol>> keys(kPitchClasses);
  for (int shift = 0; shift < kPitchClasses; ++shift) keys[shift] = transposed(chords, shift);
  const std::vector<Symbols> targets(keys.begin(), keys.end());
  const std::vector<int> scores = score_table({&model, 1}, targets, {.mode = Mode::local});
  return shortest_shift(static_cast<int>(std::ranges::max_element(scores) - scores.begin()));
}

}  // namespace oddnote::align
