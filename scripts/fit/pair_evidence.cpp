// Prints what the finder of versions knows of each candidate pair, for versions.py to fit its weights on.
//
// `pair_evidence files` reads a path from each line of standard input, and `pair_evidence cells` a sequence.
// Each line of output is a kind, the two items' lines from 0, an offset to the log odds, and the terms.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <iostream>

#include "core/random.hpp"
#include "detect/groups/scores/score_comparer.hpp"
#include "detect/versions/sequence_evidence.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "notation/tokens.hpp"
#include "oddnote/error.hpp"

namespace {

using namespace oddnote;

struct Collection {
  std::vector<std::size_t> lines;
  std::vector<Sequence> sequences;
  std::vector<ScoreSketch> sketches;

  void add(std::size_t line, notation::Piece& piece) {
    if (piece.sequence.symbols.empty()) return;
    lines.push_back(line);
    sequences.push_back(std::move(piece.sequence));
    sketches.push_back(piece.sketch ? *piece.sketch : ScoreSketch{});
  }

  void print(const char* kind, detect::ItemPair pair, double offset, std::span<const double> terms) const {
    fmt::print("{} {} {} {:.4f} {:.4f}\n", kind, lines[pair.a], lines[pair.b], offset, fmt::join(terms, " "));
  }
};

Collection read_input(bool files) {
  std::vector<std::string> lines;
  for (std::string line; std::getline(std::cin, line);) lines.push_back(line);
  Collection collection;
  if (!files) {
    auto rows = notation::read_token_column(std::vector<std::string_view>(lines.begin(), lines.end())).rows;
    for (std::size_t i = 0; i < rows.size(); ++i) collection.add(i, rows[i]);
    return collection;
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    try {
      const std::filesystem::path path = lines[i];
      collection.add(i, notation::read_notation(io::read_file(path, notation::kMaxBytes),
                                                io::lower(path.extension().string()),
                                                {.play_repeats = true, .keep = notation::Keep::sketch})
                            .front());
    } catch (const Error& error) {
      fmt::print(stderr, "{}: {}\n", lines[i], error.what());
    }
  }
  return collection;
}

void print_scores(const Collection& collection, std::span<const ScoreSketch* const> scores) {
  constexpr std::size_t kRandomPairs = 2000;
  const detect::ScoreComparer comparer(scores);
  std::vector<detect::ItemPair> pairs = comparer.candidates();
  const std::size_t candidates = pairs.size();
  Random random(1);
  for (std::size_t k = 0; k < kRandomPairs; ++k) {
    const std::size_t first = random.below(scores.size());
    pairs.emplace_back(first, random.below(scores.size()));
  }
  const auto evidence = comparer.compare("aligning", pairs);
  for (std::size_t k = 0; k < pairs.size(); ++k)
    collection.print(k < candidates ? "scores" : "random", pairs[k], 0, evidence[k].terms());
}

}  // namespace

int main(int count, char** arguments) {
  const Collection collection = read_input(count > 1 && std::string_view(arguments[1]) == "files");
  if (collection.lines.size() < 2) return 1;
  std::vector<const ScoreSketch*> scores;
  scores.reserve(collection.sketches.size());
  for (const ScoreSketch& sketch : collection.sketches) scores.push_back(&sketch);
  if (detect::are_arrangements(scores)) {
    print_scores(collection, scores);
    return 0;
  }
  const char* kind = collection.sequences.front().alphabet == Alphabet::melody ? "melody" : "chords";
  for (const auto& evidence : detect::align_candidates({collection.sequences}, 0))
    collection.print(kind, evidence.pair, -detect::crowding(scores.size()), evidence.terms());
}
