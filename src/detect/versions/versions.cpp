#include "detect/versions/versions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "align/chord_key.hpp"
#include "detect/groups/scores/score_comparer.hpp"
#include "detect/versions/families.hpp"
#include "detect/versions/sequence_evidence.hpp"

namespace oddnote::detect {
namespace {

// Scores in a large collection borrow from each other (medleys, samples, stock accompaniments) far more often
// than the titles that the odds were fitted on can tell.
constexpr double kScoreCaution = 1.5;

// Of a pair that is seen from its second item.
std::string score_words(const ScoreEvidence& evidence) {
  const int shift = align::shortest_shift(-evidence.overlap.shift);
  return fmt::format(
      "{}they share {} runs of notes; their harmony aligns to {:.0f}% of it and {:.0f}% of the other",
      shift == 0 ? "" : fmt::format("after a shift of {:+} semitones, ", shift), evidence.overlap.count,
      100 * evidence.b_explained, 100 * evidence.a_explained);
}

std::string sequence_words(const SequenceEvidence& evidence, Alphabet alphabet) {
  return fmt::format("their {} align {:.1f} deviations better than those of strangers",
                     alphabet == Alphabet::melody   ? "melodies"
                     : alphabet == Alphabet::chords ? "chords"
                                                    : "tokens",
                     evidence.z_score);
}

}  // namespace

std::vector<VersionLink> find_versions(const Pieces& pieces, std::uint64_t seed) {
  const std::size_t items = pieces.sequences.size();
  if (items < 2 || pieces.first_query >= items) return {};
  const Alphabet alphabet = pieces.sequences.front().alphabet;
  const bool arrangements = are_arrangements(pieces.scores);

  std::vector<WeightedPair> links;  // those of whole scores first
  std::vector<ScoreEvidence> of_scores;
  if (std::ranges::any_of(pieces.scores, is_polyphonic)) {
    const ScoreComparer comparer(pieces.scores);
    std::vector<bool> sought(items, true);
    std::fill_n(sought.begin(), pieces.first_query, false);
    std::vector<ItemPair> pairs = comparer.candidates(sought);
    std::erase_if(pairs, [&](ItemPair pair) {
      const bool bare = !is_polyphonic(pieces.scores[pair.a]) && !is_polyphonic(pieces.scores[pair.b]);
      return bare && !arrangements;
    });
    of_scores = comparer.compare("aligning versions", pairs);
    for (std::size_t k = 0; k < pairs.size(); ++k)
      links.push_back(
          {pairs[k], of_scores[k].aligns() ? of_scores[k].log_odds() - kScoreCaution : -HUGE_VAL});
  }
  std::vector<SequenceEvidence> of_sequences;
  if (!arrangements) of_sequences = align_candidates(pieces, seed);
  for (const SequenceEvidence& each : of_sequences)
    links.push_back({each.pair, each.log_odds(alphabet, items)});

  std::vector<VersionLink> versions;
  for (const std::size_t k : join_families(items, links)) {
    versions.push_back({links[k].pair.b, links[k].pair.a, 1 / (1 + std::exp(-links[k].log_odds)),
                        k < of_scores.size() ? score_words(of_scores[k])
                                             : sequence_words(of_sequences[k - of_scores.size()], alphabet)});
  }
  return versions;
}

}  // namespace oddnote::detect
