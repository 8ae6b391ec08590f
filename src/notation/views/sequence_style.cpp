// Features of style that a melody, a chord sheet or a string of tokens has by itself.
#include <set>

#include "align/chord_key.hpp"
#include "core/random.hpp"
#include "notation/pitch.hpp"
#include "notation/views/histogram.hpp"
#include "notation/views/sketch.hpp"

namespace oddnote::notation {
namespace {

// A leap down, a step down, a repeat, a step up or a leap up.
int motion_of(Symbol step) {
  return 2 + (step > 0 ? 1 : 0) + (step > 2 ? 1 : 0) - (step < 0 ? 1 : 0) - (step < -2 ? 1 : 0);
}

void append_melody(const Sequence& melody, std::vector<float>& features) {
  Histogram<-8, 8> steps;
  Histogram<0, 24> motions;
  Histogram<0, 11> degrees;  // above the last note
  std::array<Moments, 4> quarters;
  Moments heights;
  std::set<int> classes;
  const std::size_t size = melody.symbols.size();
  std::int64_t height = -std::reduce(melody.symbols.begin(), melody.symbols.end(), std::int64_t{0});
  for (std::size_t i = 0; i < size; ++i) {
    const Symbol step = melody.symbols[i];
    height += step;
    steps.add(step);
    if (i > 0) motions.add(5 * motion_of(melody.symbols[i - 1]) + motion_of(step));
    const int degree = pitch_class(static_cast<int>(height % kOctave));
    degrees.add(degree);
    classes.insert(degree);
    const auto level = static_cast<double>(std::clamp<std::int64_t>(height, -2 * kOctave, 2 * kOctave));
    heights.add(level);
    quarters[quarters.size() * i / size].add(level);
  }
  steps.append_to(features);
  motions.append_to(features);
  degrees.append_to(features);
  heights.append_to(features);
  for (const Moments& quarter : quarters)
    features.push_back(static_cast<float>(quarter.mean() - heights.mean()));
  features.push_back(static_cast<float>(classes.size()));
}

void append_rhythm(const Sequence& sequence, std::vector<float>& features) {
  Histogram<-6, 4> lengths;
  Histogram<-4, 4> ratios;
  Histogram<-4, 0> accents;
  Histogram<2, 12> bars;  // in eighth notes
  Moments bar_changes;
  double bar = 0;
  int last_bar = 0;
  for (std::size_t i = 0; i < sequence.durations.size(); ++i) {
    const float length = sequence.durations[i];
    lengths.add(half_octaves(length));
    if (i > 0 && sequence.durations[i - 1] > 0) ratios.add(half_octaves(length / sequence.durations[i - 1]));
    if (sequence.accents.empty()) continue;
    accents.add(half_octaves(sequence.accents[i]) / 2);
    if (sequence.accents[i] == 1 && bar > 0) {
      const int eighths = static_cast<int>(std::lround(std::min(2 * bar, 100.0)));
      bars.add(eighths);
      if (last_bar > 0) bar_changes.add(eighths != last_bar ? 1 : 0);
      last_bar = eighths;
    }
    bar = sequence.accents[i] == 1 ? length : bar > 0 ? bar + length : 0;
  }
  lengths.append_to(features);
  ratios.append_to(features);
  accents.append_to(features);
  bars.append_to(features);
  features.push_back(static_cast<float>(bar_changes.mean()));
}

void append_chords(std::span<const Symbol> written, std::vector<float>& features) {
  Histogram<0, 23> chords;
  Histogram<0, 47> moves;  // major or minor at each end, and the step of the root
  const std::vector<Symbol> symbols = align::transposed(written, -align::key_of(written));
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    chords.add(symbols[i]);
    if (i > 0)
      moves.add(symbols[i - 1] / kOctave * 2 * kOctave + align::transposed(symbols[i], -symbols[i - 1]));
  }
  chords.append_to(features);
  moves.append_to(features);
}

void append_tokens(std::span<const Symbol> symbols, std::vector<float>& features) {
  constexpr int kBins = 96;
  Histogram<0, kBins - 1> tokens, pairs;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    tokens.add(symbols[i] % kBins);
    if (i > 0) pairs.add(static_cast<int>(Random::mix(Random::mix(symbols[i - 1] + 1) + symbols[i]) % kBins));
  }
  tokens.append_to(features);
  pairs.append_to(features);
}

// The share of the runs of four symbols that are new where they stand.
float variety(std::span<const Symbol> symbols) {
  std::vector<std::uint64_t> runs;
  std::uint64_t run = 0;
  for (const Symbol symbol : symbols) runs.push_back(run = run << 16 | static_cast<std::uint16_t>(symbol));
  std::ranges::sort(runs);
  const auto distinct = std::unique(runs.begin(), runs.end()) - runs.begin();
  return static_cast<float>(distinct) / static_cast<float>(runs.size() + 1);
}

}  // namespace

std::vector<float> sequence_style(const Sequence& sequence) {
  std::vector<float> features = {std::log2(1 + static_cast<float>(sequence.symbols.size())),
                                 variety(sequence.symbols)};
  if (sequence.alphabet == Alphabet::melody) append_melody(sequence, features);
  if (sequence.alphabet == Alphabet::chords) append_chords(sequence.symbols, features);
  if (sequence.alphabet == Alphabet::tokens) append_tokens(sequence.symbols, features);
  append_rhythm(sequence, features);
  return features;
}

}  // namespace oddnote::notation
