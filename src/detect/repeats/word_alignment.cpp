#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "detect/repeats/clip_alignment.hpp"
#include "detect/repeats/probe_index.hpp"

namespace oddnote::detect {
namespace {

// Error rates are shares of bits that differ: 0.5 between unrelated clips, 0.05 to 0.2 between copies.
constexpr std::ptrdiff_t kSeedRadius = 12;
constexpr double kSeedErrors = 0.33;
constexpr double kHopelessErrors = 0.42;
constexpr double kCopyErrors = 0.2;  // one backing track under two voices at half its amplitude gives 0.25
constexpr double kErrorsPerSpeed = 1.8;  // a speed change moves the partials across the bands
// Over n words the rate between unrelated clips deviates by about 0.15 / sqrt(n). This is ten deviations.
constexpr double kChanceMargin = 1.5;
// Decays and drones have words that hardly change, and agree at any lag. A copy must do clearly better
// than at these lags, which are two because one might be the beat.
constexpr std::array<double, 2> kWrongLags{7, -11};
constexpr double kShareOfWrongLag = 0.62;
// A passage of this many words is the least that can match, and the unit in which a match may fail.
constexpr std::size_t kPassageWords = 32;
constexpr double kPassageErrors = 0.39;
constexpr double kFailedPassages = 0.1;
// Words this many decibels under a clip's mean power are not compared, as noise replaces them in a copy.
constexpr double kQuietWords = 14;
constexpr std::ptrdiff_t kWordsSampled = 384;  // enough to fit a line, however long the clips

/// Word t of a belongs at word `offset + speed * t` of b.
struct WordLine {
  double offset;
  double speed;

  double at(std::ptrdiff_t t) const { return offset + speed * static_cast<double>(t); }
  WordLine moved(double words) const { return {offset + words, speed}; }
};

/// Words of a; the end is exclusive.
struct WordRange {
  std::ptrdiff_t begin;
  std::ptrdiff_t end;
};

class WordPair {
 public:
  WordPair(const Fingerprint& a, const Fingerprint& b) : a_(a), b_(b) {}

  /// The words of a that fall within b.
  WordRange common(WordLine line) const {
    const double end = (static_cast<double>(b_.words.size()) - 0.5 - line.offset) / line.speed;
    return {std::max<std::ptrdiff_t>(0, std::lround(std::ceil((-0.5 - line.offset) / line.speed))),
            std::min<std::ptrdiff_t>(std::ssize(a_.words), std::lround(std::ceil(end)))};
  }

  /// The error rate of a sample of `range`, leaving out what is silent or steady in either clip.
  double sampled_errors(WordLine line, WordRange range) const {
    int errors = 0;
    int words = 0;
    const std::ptrdiff_t stride = 1 + (range.end - range.begin) / kWordsSampled;
    for (std::ptrdiff_t t = range.begin; t < range.end; t += stride) {
      const std::uint32_t other = b_.words[nearest(line, t)];
      if (a_.words[t] == 0 || other == 0) continue;
      errors += bit_errors(a_.words[t], other);
      ++words;
    }
    return words > 0 ? errors / (32.0 * words) : 0.5;
  }

  double errors(WordLine line, std::span<const std::ptrdiff_t> words) const {
    std::size_t errors = 0;
    for (const std::ptrdiff_t t : words) errors += bit_errors(a_.words[t], b_.words[nearest(line, t)]);
    return static_cast<double>(errors) / (32.0 * static_cast<double>(words.size()));
  }

  /// The common words at which either clip is loud and changing.
  std::vector<std::ptrdiff_t> telling_words(WordLine line) const {
    const WordRange range = common(line);
    if (range.begin >= range.end) return {};
    const double quiet_a = mean_level(a_, range) - kQuietWords;
    const double quiet_b =
        mean_level(b_, {nearest(line, range.begin), nearest(line, range.end - 1) + 1}) - kQuietWords;
    std::vector<std::ptrdiff_t> words;
    for (std::ptrdiff_t t = range.begin; t < range.end; ++t) {
      const std::ptrdiff_t u = nearest(line, t);
      if ((a_.levels[t] > quiet_a && a_.words[t] != 0) || (b_.levels[u] > quiet_b && b_.words[u] != 0)) {
        words.push_back(t);
      }
    }
    return words;
  }

 private:
  std::ptrdiff_t nearest(WordLine line, std::ptrdiff_t t) const {
    return std::clamp<std::ptrdiff_t>(std::lrint(line.at(t)), 0, std::ssize(b_.words) - 1);
  }

  static double mean_level(const Fingerprint& clip, WordRange range) {
    std::array<double, 256> counts{};
    for (std::ptrdiff_t t = range.begin; t < range.end; ++t) ++counts[clip.levels[t]];
    double power = 0;
    for (std::size_t level = 0; level < counts.size(); ++level) {
      if (counts[level] > 0) power += counts[level] * std::pow(10, static_cast<double>(level) / 10);
    }
    return 10 * std::log10(power / static_cast<double>(range.end - range.begin));
  }

  const Fingerprint& a_;
  const Fingerprint& b_;
};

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

bool agrees_throughout(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words) {
  const std::size_t passages = words.size() / kPassageWords;
  std::size_t failed = 0;
  for (std::size_t i = 0; i < passages; ++i) {
    const std::size_t begin = words.size() * i / passages;
    const std::size_t end = words.size() * (i + 1) / passages;
    failed += pair.errors(line, words.subspan(begin, end - begin)) > kPassageErrors;
  }
  return static_cast<double>(failed) <= kFailedPassages * static_cast<double>(passages);
}

double allowed_errors(const WordPair& pair, WordLine line, std::span<const std::ptrdiff_t> words) {
  const double wrong_lag =
      std::max(pair.errors(line.moved(kWrongLags[0]), words), pair.errors(line.moved(kWrongLags[1]), words));
  return std::min({kCopyErrors + kErrorsPerSpeed * std::abs(line.speed - 1),
                   0.5 - kChanceMargin / std::sqrt(static_cast<double>(words.size())),
                   kShareOfWrongLag * wrong_lag});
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
  const std::vector<std::ptrdiff_t> words = pair.telling_words(*line);
  if (words.size() < kPassageWords) return std::nullopt;
  const double errors = pair.errors(*line, words);
  if (errors >= allowed_errors(pair, *line, words) || !agrees_throughout(pair, *line, words)) {
    return std::nullopt;
  }
  // Errors rise in a V from the true offset, which places it between two words.
  const double early = pair.errors(line->moved(-1), words);
  const double late = pair.errors(line->moved(1), words);
  const double slope = std::max(early, late) - errors;
  const double fraction = slope > 0 && errors > 0 ? std::clamp((early - late) / (2 * slope), -0.5, 0.5) : 0;
  return ClipAlignment{(line->offset + fraction) * Fingerprint::kStep, line->speed, 1 - 2 * errors};
}

bool words_conflict(const Fingerprint& a, const Fingerprint& b, const ClipAlignment& alignment) {
  const WordPair pair(a, b);
  const WordLine line{alignment.offset / Fingerprint::kStep, alignment.speed};
  const std::vector<std::ptrdiff_t> words = pair.telling_words(line);
  return !words.empty() && (pair.errors(line, words) > kSeedErrors || !agrees_throughout(pair, line, words));
}

}  // namespace oddnote::detect
