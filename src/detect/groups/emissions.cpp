#include "detect/groups/emissions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

namespace oddnote::detect {
namespace {

/// How the versions of one piece differ. scripts/fit/constants.py fits these numbers and those below.
struct Variation {
  Moves moves;
  float any_pitch;   ///< the odds of a pairing of unrelated pitches
  float same_pitch;  ///< what equal pitches add to that, if the pitch had a chance of 1 in 4
  float same_step;   ///< how much likelier equal steps are than unrelated ones
};

constexpr Variation kMelodyVariation = {.moves = {.skip = 0.05F,
                                                  .insert = 0.12F,
                                                  .insert_on = 0.4F,
                                                  .leave = 0.004F,
                                                  .enter = 0.05F,
                                                  .same_start = 0.9F,
                                                  .same_end = 0.9F},
                                        .any_pitch = 0.8F,
                                        .same_pitch = 0.7F,
                                        .same_step = 3};
constexpr Variation kChordVariation = {.moves = {.skip = 0.06F,
                                                 .insert = 0.06F,
                                                 .insert_on = 0.4F,
                                                 .leave = 0.004F,
                                                 .enter = 0.14F,
                                                 .same_start = 0.85F,
                                                 .same_end = 0.7F},
                                       .any_pitch = 0.5F,
                                       .same_pitch = 3.5F,
                                       .same_step = 2.8F};

// How far one pitch can stand in for another. Thirds share a harmony and seconds are neighbours, while a
// semitone mostly means another key.
constexpr std::array<float, 7> kBySemitones = {1, 0.07F, 0.3F, 0.4F, 0.4F, 0.1F, 0};
constexpr std::array<float, 4> kBySharedNotes = {0, 0.03F, 0.085F, 1};
constexpr float kSameRoot = 0.5F;
constexpr float kSameDirection = 1.75F;

constexpr std::size_t kSurprises = 16;   // half bits
constexpr float kSurprisePower = 0.75F;  // under 1, as the background is only an estimate
constexpr float kSameContour = 1.6F;
constexpr float kContourWidth = 2;  // semitones
constexpr float kSameReturn = 1.5F;
constexpr float kSameDuration = 1.6F;
constexpr float kSameAccent = 2.4F;

/// How far one pitch can stand in for another, from 0 to 1.
float pitch_likeness(Alphabet alphabet, int a, int b) {
  if (a == b) return 1;
  if (alphabet == Alphabet::tokens) return 0;
  if (alphabet == Alphabet::melody) return kBySemitones[std::abs((a - b + 42) % 12 - 6)];
  if (a % 12 == b % 12) return kSameRoot;
  const auto notes = [](int chord) {
    return 1U << chord % 12 | 1U << (chord + (chord < 12 ? 4 : 3)) % 12 | 1U << (chord + 7) % 12;
  };
  return kBySharedNotes[std::popcount(notes(a) & notes(b))];
}

float step_odds(Alphabet alphabet, int a, int b, float same_step) {
  if (a == kNoStep || b == kNoStep) return 0;
  if (a == b) return same_step;
  return alphabet == Alphabet::melody && (a - kWidestStep) * (b - kWidestStep) > 0 ? kSameDirection : 1;
}

float shape_odds(int a, int b) {
  const int levels_apart = a / 2 - b / 2;
  const float distance = static_cast<float>(levels_apart) / kContourWidth;
  return std::pow(kSameContour, std::exp(-distance * distance / 2)) * (a % 2 == b % 2 ? kSameReturn : 1);
}

/// Falls from `same` for equal classes to 1 for those two apart. The last class is "unknown".
float class_odds(int a, int b, int classes, float same) {
  if (a == classes - 1 || b == classes - 1) return std::sqrt(same);
  return std::pow(same, std::max(0.0F, 1 - static_cast<float>(std::abs(a - b)) / 2));
}

float rhythm_odds(int a, int b) {
  if (a >= kNoRhythm || b >= kNoRhythm) return 0;
  return class_odds(a % kDurationClasses, b % kDurationClasses, kDurationClasses, kSameDuration) *
         class_odds(a / kDurationClasses, b / kDurationClasses, kAccentClasses, kSameAccent);
}

std::uint8_t eighths(float odds) { return static_cast<std::uint8_t>(std::lround(8 * std::log2(odds))); }

/// Scales odds so that on average a pairing by chance gains nothing. Odds of 0 mean that nothing is known.
std::array<OddsRow, kCodeCount> fair_table(const CodeChances& shares,
                                           const std::function<float(int, int)>& odds) {
  constexpr int kCodes = kCodeCount;
  CodeChances by_chance{};
  for (int a = 0; a < kCodes; ++a) {
    float known = 0;
    for (int b = 0; b < kCodes; ++b) {
      by_chance[a] += shares[b] * odds(a, b);
      known += odds(a, b) > 0 ? shares[b] : 0;
    }
    by_chance[a] = known > 0 ? by_chance[a] / known : 1;
  }
  std::array<OddsRow, kCodeCount> table{};
  for (int a = 0; a < kCodes; ++a) {
    for (int b = 0; b < kCodes; ++b) {
      if (odds(a, b) > 0) table[a][b] = eighths(odds(a, b) / std::sqrt(by_chance[a] * by_chance[b]));
    }
  }
  return table;
}

}  // namespace

Emissions::Emissions(Alphabet alphabet, const Background& background)
    : background_(background), pitches_(kSurprises) {
  const Variation variation = alphabet == Alphabet::melody ? kMelodyVariation : kChordVariation;
  moves_ = variation.moves;
  const auto rhythms = std::span(background.shares(kRhythm)).first(kNoRhythm);
  channels_ = std::ranges::max(rhythms) > 0 ? kChannels : kRhythm;
  steps_ = fair_table(background.shares(kStep),
                      [&](int a, int b) { return step_odds(alphabet, a, b, variation.same_step); });
  shapes_ = fair_table(background.shares(kShape), shape_odds);
  if (channels_ == kChannels) rhythms_ = fair_table(background.shares(kRhythm), rhythm_odds);
  for (std::size_t surprise = 0; surprise < kSurprises; ++surprise) {
    const float same =
        variation.same_pitch * std::exp2(kSurprisePower * (static_cast<float>(surprise) / 2 - 2));
    for (Code a = 0; a < kCodeCount; ++a) {
      for (Code b = 0; b < kCodeCount; ++b) {
        pitches_[surprise][a][b] =
            kEvenOdds + eighths(variation.any_pitch + same * pitch_likeness(alphabet, a, b));
      }
    }
  }
}

QuerySymbol Emissions::query_symbol(const Encoding& encoding, std::size_t position) const {
  const Codes& codes = encoding.codes[position];
  const float chance = background_.next_pitch(std::span(encoding.codes).first(position))[codes[kPitch]];
  const auto surprise = static_cast<std::size_t>(std::min(0.5F - 2 * std::log2(chance), kSurprises - 1.0F));
  return {{&pitches_[surprise][codes[kPitch]], &steps_[codes[kStep]], &shapes_[codes[kShape]],
           &rhythms_[codes[kRhythm]]},
          encoding.weights[position]};
}

}  // namespace oddnote::detect
