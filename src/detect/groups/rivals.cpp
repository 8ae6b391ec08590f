#include "detect/groups/rivals.hpp"

#include <algorithm>

#include "detect/groups/posterior.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kMostRivals = 6;
constexpr float kRivalShare =
    0.5F;  // of its closest link at home, that another group must offer such an item

constexpr double kDoubtfulEvidence = 2.5;  // with more, only a plain match elsewhere can unseat a claim

std::vector<bool> doubted_items(const Membership& membership, std::span<const GroupFit> own,
                                float decoy_share) {
  std::vector<bool> doubted(membership.item_count());
  for (std::size_t c = 0; c < own.size(); ++c) {
    if (membership.claims[c].confirmed || own[c].links.empty()) continue;
    if (membership_evidence(own[c], decoy_share) < kDoubtfulEvidence) doubted[own[c].item] = true;
  }
  return doubted;
}

/// The labels of the closest candidates.
std::vector<std::size_t> leading_labels(const Membership& membership, std::span<Link> candidates,
                                        float least) {
  std::ranges::stable_sort(candidates, std::greater(), &Link::closeness);
  std::vector<std::size_t> labels;
  for (const Link& candidate : candidates) {
    if (candidate.closeness < least) break;
    for (const std::size_t c : membership.of_item[candidate.item]) {
      const std::size_t label = membership.claims[c].label;
      if (std::ranges::find(labels, label) == labels.end()) labels.push_back(label);
      if (labels.size() == kMostRivals) return labels;
    }
  }
  return labels;
}

}  // namespace

std::vector<std::vector<GroupFit>> find_rivals(const Membership& membership, const Closeness& measure,
                                               const GroupFits& fits) {
  const std::vector<bool> doubted = doubted_items(membership, fits.own(), measure.decoy_share());
  const std::vector<ItemPair> pairs = measure.rival_candidates(doubted);
  const std::vector<float> closeness =
      measure.of("comparing with candidates", pairs, KeySearch::likeliest_key);

  std::vector<GroupFit> found;
  for (std::size_t k = 0; k < pairs.size();) {
    const std::size_t item = pairs[k].a;
    std::vector<Link> candidates;
    for (; k < pairs.size() && pairs[k].a == item; ++k) candidates.push_back({pairs[k].b, closeness[k]});
    float least = 0;
    for (const std::size_t c : membership.of_item[item]) {
      const auto& links = fits.own()[c].links;
      if (!doubted[item] && !links.empty()) least = std::max(least, kRivalShare * links.front().closeness);
    }
    for (const std::size_t label : leading_labels(membership, candidates, least))
      found.push_back({item, label});
  }
  fits.measure(found);

  std::vector<std::vector<GroupFit>> rivals(membership.item_count());
  for (GroupFit& fit : found) rivals[fit.item].push_back(std::move(fit));
  for (auto& each : rivals) std::ranges::stable_sort(each, std::greater(), &GroupFit::affinity);
  return rivals;
}

}  // namespace oddnote::detect
