#include "detect/repeats/word_pair.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/repeats/probe_index.hpp"

namespace oddnote::detect {
namespace {

// Words this many decibels under a clip's mean power are not compared, as noise replaces them in a copy.
constexpr double kQuietWords = 14;
constexpr std::ptrdiff_t kWordsSampled = 384;  // enough to fit a line, however long the clips
constexpr int kSmallestShift = 4;              // words; at smaller lags the same sound still shows
constexpr int kLargestShift = 32;

}  // namespace

WordRange WordPair::common(WordLine line) const {
  const double end = (static_cast<double>(b_.words.size()) - 0.5 - line.offset) / line.speed;
  return {std::max<std::ptrdiff_t>(0, std::lround(std::ceil((-0.5 - line.offset) / line.speed))),
          std::min<std::ptrdiff_t>(std::ssize(a_.words), std::lround(std::ceil(end)))};
}

double WordPair::sampled_errors(WordLine line, WordRange range) const {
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

double WordPair::errors(WordLine line, std::span<const std::ptrdiff_t> words) const {
  std::size_t errors = 0;
  for (const std::ptrdiff_t t : words) errors += bit_errors(a_.words[t], b_.words[nearest(line, t)]);
  return static_cast<double>(errors) / (32.0 * static_cast<double>(words.size()));
}

double WordPair::chance_errors(WordLine line, std::span<const std::ptrdiff_t> words) const {
  struct Tally {
    double words = 0;
    double errors = 0;
    std::array<int, 32> ones_a{};
    std::array<int, 32> ones_b{};
  };
  std::array<Tally, 9> tallies{};
  for (const std::ptrdiff_t t : words) {
    Tally& tally = tallies[3 * level_trend(t, 1) + level_trend(t, 2)];
    const std::uint32_t other = b_.words[nearest(line, t)];
    ++tally.words;
    tally.errors += bit_errors(a_.words[t], other);
    for (int bit = 0; bit < 32; ++bit) {
      tally.ones_a[bit] += static_cast<int>(a_.words[t] >> bit & 1);
      tally.ones_b[bit] += static_cast<int>(other >> bit & 1);
    }
  }
  double errors = 0;
  double counted = 0;
  for (const Tally& tally : tallies) {
    if (tally.words < 2) continue;
    double among_all_pairs = 0;
    for (int bit = 0; bit < 32; ++bit) {
      among_all_pairs += tally.ones_a[bit] * (tally.words - tally.ones_b[bit]) +
                         tally.ones_b[bit] * (tally.words - tally.ones_a[bit]);
    }
    errors += (among_all_pairs - tally.errors) / (tally.words - 1);
    counted += tally.words;
  }
  return errors / (32 * counted);
}

double WordPair::shifted_errors(WordLine line, std::span<const std::ptrdiff_t> words) const {
  double lowest = 0.5;
  for (int lag = -kLargestShift; lag <= kLargestShift; ++lag) {
    const WordRange range = common(line.moved(lag));
    const auto begin = std::ranges::lower_bound(words, range.begin);
    const std::span<const std::ptrdiff_t> kept(begin, std::lower_bound(begin, words.end(), range.end));
    if (std::abs(lag) < kSmallestShift || 2 * kept.size() < words.size()) continue;
    lowest = std::min(lowest,
                      errors(line.moved(lag), kept.first(std::min<std::size_t>(kept.size(), kWordsSampled))));
  }
  return lowest;
}

double WordPair::effective_words(std::span<const std::ptrdiff_t> words) const {
  double changes = 0;
  for (const std::ptrdiff_t t : words)
    changes += bit_errors(a_.words[t], a_.words[std::max<std::ptrdiff_t>(t - 2, 0)]);
  return changes / 16;
}

std::vector<std::ptrdiff_t> WordPair::informative_words(WordLine line) const {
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

std::ptrdiff_t WordPair::nearest(WordLine line, std::ptrdiff_t t) const {
  return std::clamp<std::ptrdiff_t>(std::lrint(line.at(t)), 0, std::ssize(b_.words) - 1);
}

int WordPair::level_trend(std::ptrdiff_t t, std::ptrdiff_t radius) const {
  const int before = a_.levels[std::max<std::ptrdiff_t>(t - radius, 0)];
  const int after = a_.levels[std::min(t + radius, std::ssize(a_.levels) - 1)];
  return std::clamp(after - before, -1, 1) + 1;
}

double mean_level(const Fingerprint& clip, WordRange range) {
  std::array<double, 256> counts{};
  for (std::ptrdiff_t t = range.begin; t < range.end; ++t) ++counts[clip.levels[t]];
  double power = 0;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    if (counts[level] > 0) power += counts[level] * std::pow(10, static_cast<double>(level) / 10);
  }
  return 10 * std::log10(power / static_cast<double>(range.end - range.begin));
}

}  // namespace oddnote::detect
