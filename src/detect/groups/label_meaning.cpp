// Tells labels of style from labels that name a piece.
#include <algorithm>
#include <map>

#include "detect/groups/measures.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kLeastStyleSize = 8;  // a style cannot be learnt from fewer
constexpr std::size_t kLabelDraws = 31;
constexpr std::size_t kMembersDrawn = 8;
// The usual closeness within a label, between that of variations on a theme and that of one people's songs.
constexpr double kPieceZScore = 1.4;
// Whole scores of one piece lie much farther from strangers, and those of one composer somewhat.
constexpr double kArrangementZScore = 4;

// A few members of some labels, as a collection of its own.
struct LabelSample {
  std::vector<Sequence> sequences;
  std::vector<const ScoreSketch*> scores;
  std::vector<Claim> claims;
  std::vector<std::size_t> draws;  // of each label

  // A label is drawn as often as its size deserves.
  LabelSample(const LabelledSequences& data, const Membership& membership, Random random) {
    std::map<std::size_t, std::size_t> drawn;
    for (std::size_t k = 0; k < kLabelDraws; ++k) {
      ++drawn[data.claims[(2 * k + 1) * data.claims.size() / (2 * kLabelDraws)].label];
    }
    for (const auto& [label, count] : drawn) {
      const auto& members = membership.of_label[label];
      for (const std::size_t m : random.sample(members.size(), kMembersDrawn)) {
        const std::size_t item = data.claims[members[m]].item;
        claims.push_back({sequences.size(), draws.size()});
        sequences.push_back(data.sequences[item]);
        if (!data.scores.empty()) scores.push_back(data.scores[item]);
      }
      draws.push_back(count);
    }
  }
};

double usual_closeness(const Closeness& measure, const Membership& membership,
                       std::span<const std::size_t> draws) {
  std::vector<ItemPair> pairs;
  for (const auto& members : membership.of_label) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) pairs.emplace_back(members[i], members[j]);
    }
  }
  const std::vector<float> closeness = measure.of("sampling the labels", pairs, KeySearch::two_keys);
  std::vector<double> values;
  for (std::size_t k = 0; k < pairs.size(); ++k)
    values.insert(values.end(), draws[membership.claims[pairs[k].a].label], closeness[k]);
  return values.empty() ? HUGE_VAL : stats::median(values);
}

}  // namespace

bool labels_name_styles(const LabelledSequences& data, std::uint64_t seed) {
  const Membership all(data);
  std::size_t large_labels = 0;
  std::size_t in_large = 0;
  for (const auto& members : all.of_label) {
    if (members.size() < kLeastStyleSize) continue;
    ++large_labels;
    in_large += members.size();
  }
  if (large_labels < 2 || 2 * in_large < data.claims.size()) return false;

  const LabelSample sample(data, all, Random(seed, 2));
  const Membership membership({sample.sequences, sample.claims, sample.draws.size()});
  if (are_arrangements(data.scores))
    return usual_closeness(ArrangementCloseness(membership, sample.scores, seed), membership, sample.draws) <
           kArrangementZScore;
  return usual_closeness(SequenceCloseness(membership, sample.scores, seed), membership, sample.draws) <
         kPieceZScore;
}

}  // namespace oddnote::detect
