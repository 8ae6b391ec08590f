#include "detect/groups/loose_labels.hpp"

#include <algorithm>

#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

constexpr double kStyleCloseness = 1.5;    // mean; a shared style alone seldom gives more
constexpr std::size_t kFewestToTell = 16;  // among fewer claims, a handful of faults can spoil most fits
constexpr double kExceptionMargin = 1.5;   // by which one label of a loose collection must clear the limits

struct UsualFit {
  std::vector<double> affinities;
  std::vector<double> typicalities;

  void add(const GroupFit& fit) {
    if (fit.links.empty()) return;
    affinities.push_back(fit.affinity);
    typicalities.push_back(fit.typicality());
  }

  bool is_loose(double margin = 1) const {
    return !affinities.empty() && stats::median(affinities) < margin * kPlainAffinity &&
           stats::median(typicalities) < margin * kStyleCloseness;
  }
};

}  // namespace

std::vector<bool> loose_labels(const Membership& membership, std::span<const GroupFit> own) {
  std::vector<bool> loose(membership.of_label.size());
  UsualFit overall;
  for (const GroupFit& fit : own) overall.add(fit);
  // A group that is scanned alone is taken at its word: its members may be as distant as variations are.
  const bool alone = std::ranges::all_of(own, [&](const GroupFit& fit) { return fit.label == own[0].label; });
  if (alone || overall.affinities.size() < kFewestToTell || !overall.is_loose()) return loose;
  for (std::size_t label = 0; label < loose.size(); ++label) {
    UsualFit within;
    for (const std::size_t c : membership.of_label[label]) within.add(own[c]);
    loose[label] = within.is_loose(kExceptionMargin);
  }
  return loose;
}

}  // namespace oddnote::detect
