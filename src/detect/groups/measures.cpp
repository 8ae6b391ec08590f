#include "detect/groups/measures.hpp"

#include <algorithm>

#include "detect/groups/suffix_index.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

// The doubted items share a budget of comparisons, so that the search stays linear however many they are.
constexpr std::size_t kSearchPairs = 30000;
constexpr std::size_t kSearchPairsPerItem = 8;
constexpr std::size_t kNarrowSearch = 3;  // candidates of an item that is not in doubt

}  // namespace

SequenceCloseness::SequenceCloseness(const Membership& membership, std::span<const ScoreSketch* const> scores,
                                     std::uint64_t seed)
    : membership_(membership), scores_(scores), hmm_(membership), normaliser_(membership, hmm_, seed) {
  if (std::ranges::any_of(scores, is_polyphonic)) whole_scores_.emplace(scores);
}

std::vector<float> SequenceCloseness::of(std::string_view stage, std::span<const ItemPair> pairs,
                                         KeySearch keys) const {
  std::vector<float> values = normaliser_.z_scores(pairs, hmm_.similarities(stage, pairs, keys));
  if (!whole_scores_) return values;
  const std::vector<ScoreEvidence> evidence = whole_scores_->compare(stage, pairs);
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    if (evidence[k].aligns() && evidence[k].log_odds() > 0 &&
        (is_polyphonic(scores_[pairs[k].a]) || is_polyphonic(scores_[pairs[k].b])))
      values[k] = std::max(values[k], evidence[k].z_score());
  }
  return values;
}

std::vector<ItemPair> SequenceCloseness::rival_candidates(const std::vector<bool>& doubted) const {
  const std::size_t items = membership_.item_count();
  const std::size_t doubts = std::max<std::size_t>(1, std::ranges::count(doubted, true));
  const std::size_t width = (kSearchPairs + kSearchPairsPerItem * items) / doubts;
  const bool exhaustive = width >= items;
  std::vector<std::size_t> counts(items);
  for (std::size_t item = 0; item < items; ++item) counts[item] = doubted[item] ? width : kNarrowSearch;
  const auto neighbours = passage_neighbours(hmm_.encodings(), membership_, counts);

  std::vector<ItemPair> pairs;
  for (std::size_t item = 0; item < items; ++item) {
    if (exhaustive && doubted[item]) {
      for (std::size_t other = 0; other < items; ++other) {
        if (!membership_.together(item, other)) pairs.emplace_back(item, other);
      }
    } else {
      for (const std::uint32_t other : neighbours[item]) pairs.emplace_back(item, other);
    }
  }
  return pairs;
}

ArrangementCloseness::ArrangementCloseness(const Membership& membership,
                                           std::span<const ScoreSketch* const> scores, std::uint64_t seed)
    : membership_(membership), comparer_(scores) {
  constexpr std::size_t kDraws = 200;
  Random random(seed, 3);
  std::vector<ItemPair> pairs;
  for (std::size_t k = 0; k < kDraws; ++k) {
    const std::size_t a = random.below(scores.size());
    if (const std::size_t b = random.below(scores.size()); !membership.together(a, b))
      pairs.emplace_back(a, b);
  }
  std::vector<double> log_odds;
  for (const ScoreEvidence& evidence : comparer_.compare("comparing with strangers", pairs)) {
    if (!evidence.aligns() || evidence.log_odds() < 0) log_odds.push_back(evidence.log_odds());
  }
  if (!log_odds.empty()) stranger_log_odds_ = stats::median(log_odds);
}

std::vector<float> ArrangementCloseness::of(std::string_view stage, std::span<const ItemPair> pairs,
                                            KeySearch /*keys*/) const {
  const std::vector<ItemPair> distinct = distinct_pairs({pairs.begin(), pairs.end()});
  const std::vector<ScoreEvidence> evidence = comparer_.compare(stage, distinct);
  std::vector<float> values;
  values.reserve(pairs.size());
  for (const auto [a, b] : pairs) {
    const auto found = std::ranges::lower_bound(distinct, ItemPair(std::min(a, b), std::max(a, b)));
    values.push_back(evidence[found - distinct.begin()].z_score(stranger_log_odds_));
  }
  return values;
}

// An item that is not in doubt can only be close to another label if its family reaches into one.
std::vector<ItemPair> ArrangementCloseness::rival_candidates(const std::vector<bool>& doubted) const {
  const auto families = membership_.families;
  std::vector<bool> mixed(families.size());
  for (std::size_t item = 0; item < families.size(); ++item) {
    if (!membership_.together(item, families[item])) mixed[families[item]] = true;
  }
  std::vector<bool> sought(families.size());
  for (std::size_t item = 0; item < families.size(); ++item)
    sought[item] = doubted[item] || mixed[families[item]];
  std::vector<ItemPair> pairs;
  for (const auto [a, b] : comparer_.candidates(sought)) {
    if (membership_.together(a, b)) continue;
    pairs.emplace_back(a, b);
    pairs.emplace_back(b, a);
  }
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace oddnote::detect
