#include "detect/versions/sequence_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "detect/groups/normaliser.hpp"
#include "detect/groups/suffix_index.hpp"

namespace oddnote::detect {
namespace {

// Each item meets so many candidates, and those of a small collection share a budget besides.
constexpr std::size_t kCandidatesEach = 8;
constexpr std::size_t kSpareCandidates = 8000;
constexpr float kLeastSimilarity = 0.15F;  // nats per symbol; a pair below it is not worth normalising

// Fitted by scripts/fit/versions.py.
constexpr std::array<double, 5> kMelodyWeights = {-6.68, 4.5, -1.24, 0.23, -1.74};
constexpr std::array<double, 5> kChordWeights = {-9.99, 3.86, 2.62, 0.9, -0.66};

std::vector<ItemPair> sequence_candidates(const PairHmm& hmm, const Membership& membership,
                                          std::size_t first_query) {
  const std::size_t items = membership.item_count();
  std::vector<std::size_t> counts(items);
  const std::size_t width =
      kCandidatesEach + std::min(kSpareCandidates / (items - first_query), 8 * kCandidatesEach);
  std::fill(counts.begin() + static_cast<std::ptrdiff_t>(first_query), counts.end(), width);
  const auto neighbours = passage_neighbours(hmm.encodings(), membership, counts);
  std::vector<ItemPair> pairs;
  for (std::size_t item = first_query; item < items; ++item) {
    for (const std::uint32_t other : neighbours[item]) pairs.emplace_back(item, other);
  }
  return distinct_pairs(std::move(pairs));
}

}  // namespace

double crowding(std::size_t items) {
  constexpr double kFewHundred = 300;
  return std::log(std::max(1.0, static_cast<double>(items) / kFewHundred));
}

std::array<double, 5> SequenceEvidence::terms() const {
  return {1, std::asinh(z_score / 2), similarity, std::log(shorter), std::log(longer / shorter)};
}

double SequenceEvidence::log_odds(Alphabet alphabet, std::size_t items) const {
  const auto& weights = alphabet == Alphabet::melody ? kMelodyWeights : kChordWeights;
  return std::inner_product(weights.begin(), weights.end(), terms().begin(), -crowding(items));
}

std::vector<SequenceEvidence> align_candidates(const Pieces& pieces, std::uint64_t seed) {
  const Membership membership({.sequences = pieces.sequences});
  PairHmm hmm(membership);
  const std::vector<ItemPair> candidates = sequence_candidates(hmm, membership, pieces.first_query);
  const std::vector<float> all = hmm.similarities("aligning versions", candidates, KeySearch::likeliest_key);
  std::vector<ItemPair> pairs;
  std::vector<float> similarities;
  for (std::size_t k = 0; k < candidates.size(); ++k) {
    if (all[k] < kLeastSimilarity) continue;
    pairs.push_back(candidates[k]);
    similarities.push_back(all[k]);
  }
  const std::vector<float> z_scores =
      ScoreNormaliser(membership, hmm, seed, pairs).z_scores(pairs, similarities);

  std::vector<float> lengths;
  for (const Encoding& encoding : hmm.encodings())
    lengths.push_back(std::reduce(encoding.weights.begin(), encoding.weights.end()));
  std::vector<SequenceEvidence> evidence;
  evidence.reserve(pairs.size());
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    const auto [shorter, longer] = std::minmax(lengths[pairs[k].a], lengths[pairs[k].b]);
    evidence.push_back({pairs[k], similarities[k], z_scores[k], shorter, longer});
  }
  return evidence;
}

}  // namespace oddnote::detect
