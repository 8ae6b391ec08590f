#include "detect/covers/affinity.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/parallel.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kMatesReach = 6;  // on either side

// Of `closeness`, and of as many strangers as make `count`.
double soft_maximum(std::span<const double> closeness, std::size_t count) {
  constexpr double kStrangerMean = 0.5;  // the logarithm of the mean of exp(z), for a standard normal z
  const auto total = static_cast<double>(std::max(count, closeness.size()));
  double sum = total - static_cast<double>(closeness.size());
  for (const double value : closeness) sum += std::exp(value - kStrangerMean);
  return std::log(sum / total) + kStrangerMean / total;
}

// Pairs of claims: those that the search aligned, and the mates.
std::map<std::pair<std::size_t, std::size_t>, double> claim_pairs(
    const LabelledCovers& data, const SongMembers& members,
    const std::vector<std::vector<std::size_t>>& claims_of) {
  const auto recording = [&](std::size_t claim) { return data.recordings[data.claims[claim].item]; };
  std::vector<CoverPair> mates;
  for (const std::vector<std::size_t>& claims : members) {
    std::ranges::copy_if(
        ring_pairs(claims, kMatesReach), std::back_inserter(mates), [&](const CoverPair& pair) {
          return data.search.source(recording(pair.a)) != data.search.source(recording(pair.b));
        });
  }
  parallel_for("Comparing versions", mates.size(), [&](std::size_t p) {
    mates[p].closeness = data.search.compare(recording(mates[p].a), recording(mates[p].b)).closeness;
  });
  std::map<std::pair<std::size_t, std::size_t>, double> pairs;
  for (const CoverPair& pair : mates) pairs[{pair.a, pair.b}] = pair.closeness;
  for (const CoverPair& pair : data.search.pairs()) {
    for (const std::size_t a : claims_of[pair.a]) {
      for (const std::size_t b : claims_of[pair.b]) pairs[std::minmax(a, b)] = pair.closeness;
    }
  }
  return pairs;
}

void weigh_links(const LabelledCovers& data, const SongMembers& members, CoverEvidence& evidence) {
  std::ranges::stable_sort(evidence.others, std::greater(), &ClaimLink::closeness);
  std::vector<double> own(evidence.mates.size());
  std::ranges::transform(evidence.mates, own.begin(), &ClaimLink::closeness);
  if (!own.empty()) evidence.affinity = soft_maximum(own, own.size());
  std::map<std::size_t, std::vector<double>> by_label;
  for (const ClaimLink& link : evidence.others)
    by_label[data.claims[link.claim].label].push_back(link.closeness);
  for (const auto& [label, closeness] : by_label)
    evidence.rivals.push_back(
        {label, soft_maximum(closeness, std::min(members[label].size(), 2 * kMatesReach))});
}

}  // namespace

SongMembers song_members(const LabelledCovers& data) {
  SongMembers members(data.label_count);
  for (std::size_t c = 0; c < data.claims.size(); ++c) {
    if (data.search.comparable(data.recordings[data.claims[c].item]))
      members[data.claims[c].label].push_back(c);
  }
  return members;
}

std::vector<CoverEvidence> gather_cover_evidence(const LabelledCovers& data, const SongMembers& members) {
  std::vector<std::vector<std::size_t>> claims_of(data.search.size());
  for (std::size_t c = 0; c < data.claims.size(); ++c)
    claims_of[data.recordings[data.claims[c].item]].push_back(c);

  std::vector<CoverEvidence> evidence(data.claims.size());
  const auto link = [&](std::size_t from, ClaimLink to) {
    const auto shares_label = [&](std::size_t c) {
      return data.claims[c].label == data.claims[to.claim].label;
    };
    if (shares_label(from)) {
      evidence[from].mates.push_back(to);
    } else if (std::ranges::none_of(claims_of[data.recordings[data.claims[from].item]], shares_label)) {
      evidence[from].others.push_back(to);
    }
  };
  for (const auto& [ends, closeness] : claim_pairs(data, members, claims_of)) {
    link(ends.first, {ends.second, closeness});
    link(ends.second, {ends.first, closeness});
  }
  for (CoverEvidence& one : evidence) weigh_links(data, members, one);
  return evidence;
}

}  // namespace oddnote::detect
