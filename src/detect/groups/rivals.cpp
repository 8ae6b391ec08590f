#include "detect/groups/rivals.hpp"

#include <algorithm>

#include "detect/groups/passage_index.hpp"
#include "detect/groups/verdicts.hpp"

namespace oddnote::detect {
namespace {

// The doubted items share a budget of comparisons, so that the search stays linear however many they are.
constexpr std::size_t kSearchPairs = 30000;
constexpr std::size_t kSearchPairsPerItem = 8;
constexpr std::size_t kGlanceWidth = 3;  // candidates of an item that is not in doubt
constexpr std::size_t kMostRivals = 6;
constexpr float kRivalShare =
    0.5F;  // of its closest link at home, that another group must offer such an item

constexpr double kDoubtfulEvidence = 2.5;  // with more, only a plain match elsewhere can unseat a claim

std::vector<bool> doubted_items(const Filing& filing, std::span<const Tie> own, float decoy_share) {
  std::vector<bool> doubted(filing.item_count());
  for (std::size_t c = 0; c < own.size(); ++c) {
    if (filing.claims[c].confirmed || own[c].links.empty()) continue;
    if (membership_evidence(own[c], decoy_share) < kDoubtfulEvidence) doubted[own[c].item] = true;
  }
  return doubted;
}

std::vector<ItemPair> candidate_pairs(const Filing& filing, std::span<const Strand> strands,
                                      const std::vector<bool>& doubted) {
  const std::size_t items = filing.item_count();
  const std::size_t doubts = std::max<std::size_t>(1, std::ranges::count(doubted, true));
  const std::size_t width = (kSearchPairs + kSearchPairsPerItem * items) / doubts;
  const bool exhaustive = width >= items;
  std::vector<std::size_t> counts(items);
  for (std::size_t item = 0; item < items; ++item) counts[item] = doubted[item] ? width : kGlanceWidth;
  const auto neighbours = passage_neighbours(strands, filing, counts);

  std::vector<ItemPair> pairs;
  for (std::size_t item = 0; item < items; ++item) {
    if (exhaustive && doubted[item]) {
      for (std::size_t other = 0; other < items; ++other) {
        if (!filing.together(item, other)) pairs.emplace_back(item, other);
      }
    } else {
      for (const std::uint32_t other : neighbours[item]) pairs.emplace_back(item, other);
    }
  }
  return pairs;
}

/// The labels of the closest candidates.
std::vector<std::size_t> leading_labels(const Filing& filing, std::span<Link> candidates, float least) {
  std::ranges::stable_sort(candidates, std::greater(), &Link::closeness);
  std::vector<std::size_t> labels;
  for (const Link& candidate : candidates) {
    if (candidate.closeness < least) break;
    for (const std::size_t c : filing.of_item[candidate.item]) {
      const std::size_t label = filing.claims[c].label;
      if (std::ranges::find(labels, label) == labels.end()) labels.push_back(label);
      if (labels.size() == kMostRivals) return labels;
    }
  }
  return labels;
}

}  // namespace

std::vector<std::vector<Tie>> find_rivals(const Filing& filing, std::span<const Strand> strands,
                                          const Yardstick& yardstick, const Ties& ties) {
  const std::vector<bool> doubted = doubted_items(filing, ties.own(), yardstick.decoy_share());
  const std::vector<ItemPair> pairs = candidate_pairs(filing, strands, doubted);
  const std::vector<float> closeness =
      yardstick.closeness("comparing with candidates", pairs, Care::likeliest_key);

  std::vector<Tie> found;
  for (std::size_t k = 0; k < pairs.size();) {
    const std::size_t item = pairs[k].a;
    std::vector<Link> candidates;
    for (; k < pairs.size() && pairs[k].a == item; ++k) candidates.push_back({pairs[k].b, closeness[k]});
    float least = 0;
    for (const std::size_t c : filing.of_item[item]) {
      const auto& links = ties.own()[c].links;
      if (!doubted[item] && !links.empty()) least = std::max(least, kRivalShare * links.front().closeness);
    }
    for (const std::size_t label : leading_labels(filing, candidates, least)) found.push_back({item, label});
  }
  ties.measure(found);

  std::vector<std::vector<Tie>> rivals(filing.item_count());
  for (Tie& tie : found) rivals[tie.item].push_back(std::move(tie));
  for (auto& each : rivals) std::ranges::stable_sort(each, std::greater(), &Tie::affinity);
  return rivals;
}

}  // namespace oddnote::detect
