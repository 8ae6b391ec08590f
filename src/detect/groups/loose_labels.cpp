#include "detect/groups/loose_labels.hpp"

#include <algorithm>

#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

constexpr double kStyleCloseness = 1.5;    // mean; a shared style alone seldom gives more
constexpr std::size_t kFewestToTell = 16;  // among fewer claims, a handful of faults can spoil most ties
constexpr double kExceptionMargin = 1.5;   // by which one label of a loose collection must clear the limits

struct UsualTie {
  std::vector<double> affinities;
  std::vector<double> typicalities;

  void add(const Tie& tie) {
    if (tie.links.empty()) return;
    affinities.push_back(tie.affinity);
    typicalities.push_back(tie.typicality());
  }

  bool is_loose(double margin = 1) const {
    return !affinities.empty() && stats::median(affinities) < margin * kPlainAffinity &&
           stats::median(typicalities) < margin * kStyleCloseness;
  }
};

}  // namespace

std::vector<bool> loose_labels(const Filing& filing, std::span<const Tie> own) {
  std::vector<bool> loose(filing.of_label.size());
  UsualTie overall;
  for (const Tie& tie : own) overall.add(tie);
  // A group that is scanned alone is taken at its word: its members may be as distant as variations are.
  const bool alone = std::ranges::all_of(own, [&](const Tie& tie) { return tie.label == own[0].label; });
  if (alone || overall.affinities.size() < kFewestToTell || !overall.is_loose()) return loose;
  for (std::size_t label = 0; label < loose.size(); ++label) {
    UsualTie within;
    for (const std::size_t c : filing.of_label[label]) within.add(own[c]);
    loose[label] = within.is_loose(kExceptionMargin);
  }
  return loose;
}

}  // namespace oddnote::detect
