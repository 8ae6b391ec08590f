#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "detect/repeats/clip_alignment.hpp"
#include "detect/repeats/probe_index.hpp"
#include "detect/repeats/word_pair.hpp"

namespace oddnote::detect {
namespace {

// scripts/fit/repeats.py fits these limits.
// Error rates are shares of bits that differ: 0.5 between unrelated clips, 0.05 to 0.2 between copies.
constexpr std::ptrdiff_t kSeedRadius = 12;
constexpr double kSeedErrors = 0.33;
constexpr double kHopelessErrors = 0.42;
constexpr double kCopyErrors = 0.2;  // one backing track under two voices at half its amplitude gives 0.25
constexpr double kEasePerSpeed = 9;  // a speed change moves the partials across the bands
// A copy does better than the rate that timbre and rhythm alone would give, by kChanceMargin over the root of
// the number of effective words: two runs of eight plain notes can come within 1.9. The margin is kept
// between these shares of that rate.
constexpr double kChanceMargin = 2.2;
constexpr double kLeastShareOfChance = 0.3;
constexpr double kMostShareOfChance = 0.66;
// It also does better than the same clips a beat apart. A tight loop cannot, so it must be all but exact.
constexpr double kShareOfShifted = 0.45;
constexpr double kLeadAfterAttack = 0.14;  // laxer, since the waveforms must agree too
constexpr double kLoopErrors = 0.06;
// A passage of this many words is the least that can match, and the unit in which a match may fail.
constexpr std::size_t kPassageWords = 32;
constexpr double kPassageErrors = 0.39;
constexpr double kFailedPassages = 0.1;
// Clips that share a layer have at most this share of the errors of chance, and lead the same clips a beat
// apart by this much.
constexpr double kPartialShare = 0.8;
constexpr double kPartialLead = 0.135;

/// Moves the two ends of `line` over `range` for as long as that lowers the error rate, which it returns.
double refine_line(const WordPair& pair, WordRange range, WordLine& line) {
  constexpr std::array<std::array<double, 2>, 6> kMoves{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}}};
  double best = pair.sampled_errors(line, range);
  for (const double size : {1.0, 0.4}) {
    for (bool improved = true; improved;) {
      improved = false;
      for (const auto& [at_begin, at_end] : kMoves) {
        const double tilt = size * (at_end - at_begin) / static_cast<double>(range.end - range.begin);
        const WordLine trial{line.offset + size * at_begin - tilt * static_cast<double>(range.begin),
                             line.speed + tilt};
        if (std::abs(trial.speed - 1) > kMostSpeedChange) continue;
        const double errors = pair.sampled_errors(trial, range);
        if (errors >= best) continue;
        best = errors;
        line = trial;
        improved = true;
      }
    }
  }
  return best;
}

/// Fits a line to ever wider ranges around the seed, so that each fit starts near its answer.
std::optional<WordLine> grow_line(const WordPair& pair, WordSeed seed) {
  WordLine line{static_cast<double>(seed.b - seed.a), 1};
  for (std::ptrdiff_t radius = 2 * kSeedRadius;; radius *= 2) {
    const WordRange all = pair.common(line);
    const WordRange range{std::max(all.begin, seed.a - radius), std::min(all.end, seed.a + radius)};
    if (range.begin >= range.end || refine_line(pair, range, line) > kHopelessErrors) return std::nullopt;
    if (range.begin != all.begin || range.end != all.end) continue;
    // A drift of under two words in all is no evidence of another speed.
    const std::ptrdiff_t middle = (all.begin + all.end) / 2;
    const bool steady = std::abs(line.speed - 1) * static_cast<double>(all.end - all.begin) < 2;
    const WordLine level{std::round(line.at(middle) - static_cast<double>(middle)), 1};
    return steady && pair.sampled_errors(level, all) < pair.sampled_errors(line, all) + 0.02 ? level : line;
  }
}

/// Those of `words` that lie in a passage on which the clips agree.
std::vector<std::ptrdiff_t> agreeing_words(const WordPair& pair, WordLine line,
                                           std::span<const std::ptrdiff_t> words) {
  const std::size_t passages = std::max<std::size_t>(words.size() / kPassageWords, 1);
  std::vector<std::ptrdiff_t> agreeing;
  for (std::size_t i = 0; i < passages; ++i) {
    const auto passage = words.first(words.size() * (i + 1) / passages).subspan(words.size() * i / passages);
    if (pair.errors(line, passage) <= kPassageErrors)
      agreeing.insert(agreeing.end(), passage.begin(), passage.end());
  }
  return agreeing;
}

bool agrees_throughout(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words) {
  return static_cast<double>(agreeing_words(pair, line, words).size()) >=
         (1 - kFailedPassages) * static_cast<double>(words.size());
}

double errors_beyond_chance(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words,
                            double most_share) {
  const double chance = pair.chance_errors(line, words);
  return std::clamp(chance - kChanceMargin / std::sqrt(pair.effective_words(words)),
                    kLeastShareOfChance * chance, most_share * chance);
}

bool agrees_in_part(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words) {
  if (line.speed != 1) return false;
  const std::vector<std::ptrdiff_t> agreeing = agreeing_words(pair, line, words);
  if (agreeing.size() < 2 * kPassageWords || 2 * agreeing.size() < words.size()) return false;
  const double errors = pair.errors(line, agreeing);
  const double shifted = pair.shifted_errors(line, agreeing);
  return errors < errors_beyond_chance(pair, line, agreeing, kPartialShare) &&
         errors < std::max(shifted - kPartialLead, kShareOfShifted * shifted);
}

double allowed_errors(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words) {
  const double beyond_chance = errors_beyond_chance(pair, line, words, kMostShareOfChance);
  const double ease = 1 + kEasePerSpeed * std::abs(line.speed - 1);
  const double beyond_shifted =
      std::max(kLoopErrors, ease * kShareOfShifted * pair.shifted_errors(line, words));
  return std::min({beyond_chance, beyond_shifted, ease * kCopyErrors});
}

/// Whether the attack holds at least half of the clip's energy.
bool is_mostly_attack(const Fingerprint& clip) {
  const double end = (clip.attack.start + Attack::kSize / Attack::kRate) / Fingerprint::kStep;
  double balance = 0;
  for (std::size_t t = 0; t < clip.levels.size(); ++t) {
    balance += std::copysign(std::pow(10, clip.levels[t] / 10.0), end - static_cast<double>(t));
  }
  return balance >= 0;
}

}  // namespace

bool is_promising(const Fingerprint& a, const Fingerprint& b, WordSeed seed) {
  const std::ptrdiff_t before = std::min({kSeedRadius, seed.a, seed.b});
  const std::ptrdiff_t after =
      std::min({kSeedRadius, std::ssize(a.words) - seed.a, std::ssize(b.words) - seed.b});
  int errors = 0;
  for (std::ptrdiff_t i = -before; i < after; ++i)
    errors += bit_errors(a.words[seed.a + i], b.words[seed.b + i]);
  return errors < kSeedErrors * 32 * static_cast<double>(before + after);
}

std::optional<ClipAlignment> align_words(const Fingerprint& a, const Fingerprint& b, WordSeed seed) {
  if (std::min(a.words.size(), b.words.size()) < kPassageWords) return std::nullopt;
  const WordPair pair(a, b);
  const std::optional<WordLine> line = grow_line(pair, seed);
  if (!line) return std::nullopt;
  const std::vector<std::ptrdiff_t> words = pair.informative_words(*line);
  if (words.size() < kPassageWords) return std::nullopt;
  const double errors = pair.errors(*line, words);
  const bool partial = errors >= allowed_errors(pair, *line, words) || !agrees_throughout(pair, *line, words);
  if (partial && !agrees_in_part(pair, *line, words)) return std::nullopt;
  // Errors rise in a V from the true offset, which places it between two words.
  const double early = pair.errors(line->moved(-1), words);
  const double late = pair.errors(line->moved(1), words);
  const double slope = std::max(early, late) - errors;
  const double fraction = slope > 0 && errors > 0 ? std::clamp((early - late) / (2 * slope), -0.5, 0.5) : 0;
  return ClipAlignment{(line->offset + fraction) * Fingerprint::kStep, line->speed, 1 - 2 * errors, partial};
}

bool words_overrule(const Fingerprint& a, const Fingerprint& b, const ClipAlignment& alignment) {
  const WordPair pair(a, b);
  const WordLine line{alignment.offset / Fingerprint::kStep, alignment.speed};
  const std::vector<std::ptrdiff_t> words = pair.informative_words(line);
  if (words.empty()) return false;
  const double errors = pair.errors(line, words);
  if (errors > kSeedErrors || !agrees_throughout(pair, line, words)) return true;
  return words.size() >= kPassageWords && !is_mostly_attack(a) &&
         errors + kLeadAfterAttack > pair.shifted_errors(line, words);
}

}  // namespace oddnote::detect
