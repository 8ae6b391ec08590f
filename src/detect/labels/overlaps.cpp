#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kFewestToOverlap = 10;
constexpr double kLeastOverlap = 0.65;  // 1 is no difference at all
// Of the probability that chance would put outside the pair, the share that must be inside it instead.
constexpr double kLeastCohesion = 0.35;
constexpr double kNegligibleShare = 1e-3;

// The mean probability that the features give each label, over one label's members.
std::map<std::size_t, double> mean_shares(const Indices& members, const Ballot& ballot,
                                          const Matrix& unseen) {
  std::map<std::size_t, double> shares;
  for (const std::size_t e : members) {
    for (std::size_t slot = 0; slot < ballot.width; ++slot) {
      if (ballot.stands_for(e, slot) == 1) shares[ballot.label(e, slot)] += unseen(e, slot) / members.size();
    }
  }

  std::erase_if(shares, [](const auto& share) { return share.second < kNegligibleShare; });
  return shares;
}

}  // namespace

std::vector<LabelJudgement> find_overlaps(const Examples& examples, const Ballot& ballot,
                                          const Matrix& unseen) {
  std::vector<std::map<std::size_t, double>> shares(examples.label_count());
  std::vector<LabelJudgement> found;
  if (examples.label_count() < 3) return found;  // two alike cannot be told from features that say nothing
  for (std::size_t b = 0; b < shares.size(); ++b) {
    if (examples.members[b].size() < kFewestToOverlap) continue;
    shares[b] = mean_shares(examples.members[b], ballot, unseen);
    if (!shares[b].contains(b)) continue;
    for (const auto& [a, b_as_a] : shares[b]) {
      if (a >= b || !shares[a].contains(a) || !shares[a].contains(b)) continue;
      // The root of an odds ratio, so the labels' sizes cancel.
      const double overlap = std::sqrt(shares[a][b] * b_as_a / (shares[a][a] * shares[b][b]));
      const double inside = std::min(shares[a][a] + shares[a][b], shares[b][b] + b_as_a);
      const double by_chance =
          static_cast<double>(examples.members[a].size() + examples.members[b].size()) / examples.size();
      if (overlap < kLeastOverlap || inside < std::lerp(by_chance, 1.0, kLeastCohesion)) continue;
      found.push_back(
          {Kind::label_overlap,
           examples.given_label[a],
           examples.given_label[b],
           {},
           std::min(overlap, 1.0),
           fmt::format("between these two, the features give an item's own label {:.0f}% on average, "
                       "where chance gives 50%",
                       100 / (1 + overlap))});
    }
  }
  return found;
}

}  // namespace oddnote::detect::labels
