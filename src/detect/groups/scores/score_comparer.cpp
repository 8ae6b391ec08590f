#include "detect/groups/scores/score_comparer.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "detect/groups/scores/chroma_alignment.hpp"

namespace oddnote::detect {
namespace {

constexpr std::uint32_t kArrangementNotes =
    800;  // a hymn in four parts, or a reel with chords, has about 400

// Fitted by scripts/fit/versions.py, as are the next two.
constexpr std::array<double, 5> kScoreWeights = {-3.59, 2.15, 1.74, 11.59, 1.57};
constexpr double kStrangerLogOdds = -10.9;
constexpr double kStrangerDeviation = 1.84;
// Beyond it all are versions, and copies must not make a mere arrangement look distant.
constexpr double kHighestZScore = 16;

}  // namespace

bool are_arrangements(std::span<const ScoreSketch* const> scores) {
  const auto full = [](const ScoreSketch* score) {
    return is_polyphonic(score) && score->whole.notes >= kArrangementNotes;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(scores, full)) > scores.size();
}

std::array<double, 5> ScoreEvidence::terms() const {
  constexpr double kChanceWeight = 2;
  constexpr double kChanceShare = 0.003;
  return {1, std::log(overlap.weight + kChanceWeight), std::log(overlap.cosine() + kChanceShare),
          std::min(a_explained, b_explained), std::max(a_explained, b_explained)};
}

double ScoreEvidence::log_odds() const {
  return std::inner_product(kScoreWeights.begin(), kScoreWeights.end(), terms().begin(), 0.0);
}

bool ScoreEvidence::aligns() const {
  constexpr float kLeastExplained = 0.2F;
  constexpr float kLeastLead = 0.08F;
  constexpr float kPlainShare = 0.4F;  // a riff on one or two chords is much the same backwards
  const float explained = std::max(a_explained, b_explained);
  return explained >= kLeastExplained &&
         (explained >= by_retrograde + kLeastLead || overlap.cosine() >= kPlainShare);
}

float ScoreEvidence::z_score(double stranger) const {
  const double above = log_odds() - std::max(stranger, kStrangerLogOdds);
  return static_cast<float>(std::min(above / kStrangerDeviation, kHighestZScore));
}

// The index votes on a sample of the runs, in any key. Counting them all costs a tenth of an alignment.
std::vector<ItemPair> ScoreComparer::candidates(const std::vector<bool>& sought) const {
  constexpr float kLeastCosine = 0.011F;
  const std::vector<ItemPair> proposed = index_.candidates(sought);
  std::vector<float> cosines(proposed.size());
  parallel_for(proposed.size(), [&](std::size_t k) { cosines[k] = index_.overlap(proposed[k]).cosine(); });
  std::vector<ItemPair> pairs;
  for (std::size_t k = 0; k < proposed.size(); ++k) {
    if (cosines[k] >= kLeastCosine) pairs.push_back(proposed[k]);
  }
  return pairs;
}

std::vector<ScoreEvidence> ScoreComparer::compare(std::string_view stage,
                                                  std::span<const ItemPair> pairs) const {
  std::vector<ScoreEvidence> evidence(pairs.size());
  parallel_for(stage, pairs.size(), [&](std::size_t k) {
    const ScoreSketch* a = scores_[pairs[k].a];
    const ScoreSketch* b = scores_[pairs[k].b];
    if (a == nullptr || b == nullptr) return;
    const ShingleOverlap overlap = index_.overlap(pairs[k]);
    const int back = (12 - overlap.shift) % 12;
    ScoreEvidence& found = evidence[k] = {overlap, explained_share(a->chroma, b->chroma, overlap.shift),
                                          explained_share(b->chroma, a->chroma, back)};
    if (found.log_odds() < 0) return;
    const bool of_a = found.a_explained >= found.b_explained;
    const std::vector<ChromaFrame>& other = (of_a ? b : a)->chroma;
    found.by_retrograde = explained_share((of_a ? a : b)->chroma, std::vector(other.rbegin(), other.rend()),
                                          of_a ? overlap.shift : back);
  });
  return evidence;
}

}  // namespace oddnote::detect
