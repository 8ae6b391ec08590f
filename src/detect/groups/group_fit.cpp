#include "detect/groups/group_fit.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kCore = 24;
constexpr std::size_t kCohesionSample = 12;
constexpr float kLinkDecay =
    0.75F;  // each link counts this much of the one before: a few close mates will do
constexpr float kPlainCloseness = 4;     // above this a match is plain, and more counts for ever less
constexpr float kUsualWeight = 0.5F;     // members that the collection's cohesion counts for in a group's
constexpr double kStrangerShare = 0.25;  // of the median affinity; a mate below it says nothing of the group

float softened(float closeness) { return std::asinh(closeness / kPlainCloseness) * kPlainCloseness / 2; }

float affinity_without(std::span<const Link> links, std::size_t item) {
  float sum = 0;
  float total = 0;
  float weight = 1;
  for (const Link& link : links.first(std::min(links.size(), kCohesionSample))) {
    if (link.item == item) continue;
    sum += weight * softened(link.closeness);
    total += weight;
    weight *= kLinkDecay;
  }
  return total > 0 ? sum / total : 0;
}

}  // namespace

double GroupFit::typicality() const {
  double mean = 0;
  for (const Link& link : links) mean += link.closeness / static_cast<double>(links.size());
  return mean;
}

GroupFits::GroupFits(const Membership& membership, const Closeness& measure, std::uint64_t seed)
    : membership_(membership), measure_(measure), cores_(membership.of_label) {
  Random random(seed, 1);
  for (auto& core : cores_) {
    random.shuffle(core);
    std::stable_partition(core.begin(), core.end(),
                          [&](std::size_t c) { return membership.claims[c].confirmed; });
    core.resize(std::min(core.size(), kCore));
  }
  for (const Claim& claim : membership.claims) own_.push_back({claim.item, claim.label});
  link("comparing within groups", own_);

  double sum = 0;
  double linked = 0;
  for (const GroupFit& fit : own_) {
    sum += fit.affinity;
    linked += fit.links.empty() ? 0 : 1;
  }
  usual_affinity_ = static_cast<float>(sum / std::max(linked, 1.0));
  parallel_for(own_.size(),
               [&](std::size_t c) { own_[c].cohesion = cohesion_without(own_[c].label, own_[c].item); });
}

void GroupFits::measure(std::span<GroupFit> fits) const {
  link("comparing with other groups", fits);
  parallel_for(fits.size(),
               [&](std::size_t t) { fits[t].cohesion = cohesion_without(fits[t].label, fits[t].item); });
}

void GroupFits::link(std::string_view stage, std::span<GroupFit> fits) const {
  std::vector<ItemPair> pairs;
  std::vector<std::size_t> firsts = {0};
  for (const GroupFit& fit : fits) {
    for (const std::size_t c : cores_[fit.label]) {
      if (membership_.claims[c].item != fit.item) pairs.emplace_back(fit.item, membership_.claims[c].item);
    }
    firsts.push_back(pairs.size());
  }
  const std::vector<float> closeness = measure_.of(stage, pairs, KeySearch::two_keys);
  parallel_for(fits.size(), [&](std::size_t t) {
    GroupFit& fit = fits[t];
    for (std::size_t k = firsts[t]; k < firsts[t + 1]; ++k) fit.links.push_back({pairs[k].b, closeness[k]});
    std::ranges::stable_sort(fit.links, std::greater(), &Link::closeness);
    fit.affinity = affinity_without(fit.links, fit.item);
  });
}

float GroupFits::cohesion_without(std::size_t label, std::size_t item) const {
  std::vector<double> mates;
  for (const std::size_t c : cores_[label]) {
    if (own_[c].item == item) continue;
    mates.push_back(affinity_without(own_[c].links, item));
    if (mates.size() == kCohesionSample) break;
  }
  if (mates.size() < 2) return usual_affinity_;
  // Several strangers would make the group look loose, and so excuse each other. The evidence curves allow
  // for one.
  const double median = stats::median(mates);
  const auto is_stranger = [&](double affinity) { return affinity < kStrangerShare * median; };
  if (median >= kPlainAffinity && std::ranges::count_if(mates, is_stranger) > 1)
    std::erase_if(mates, is_stranger);
  const auto count = static_cast<float>(mates.size());
  const float usual_share = (1 - measure_.decoy_share()) * kUsualWeight / (count - 1 + kUsualWeight);
  return std::lerp(static_cast<float>(stats::mean(mates)), usual_affinity_, usual_share);
}

}  // namespace oddnote::detect
