#include "scan/findings/keepers.hpp"

#include <algorithm>
#include <cmath>

#include "scan/copy_proof.hpp"

namespace oddnote::scanning {
namespace {

// For each of `count` entries, its place by merit from 1. Of equals, the earlier entry wins.
std::vector<double> ranks_by(const Merits& merits, std::size_t count) {
  std::vector<std::pair<Merit, std::size_t>> ranked;
  ranked.reserve(merits.size());
  for (const auto& [entry, merit] : merits) ranked.emplace_back(merit, count - entry);
  std::sort(ranked.begin(), ranked.end());
  std::vector<double> ranks(count);
  for (std::size_t rank = 0; rank < ranked.size(); ++rank)
    ranks[count - ranked[rank].second] = double(rank + 1);
  return ranks;
}

}  // namespace

KeeperChoice::KeeperChoice(const Analysis& analysis, const Options& options)
    : repeats_(analysis.repeats),
      merits_(merits_of(analysis, options)),
      compare_(analysis.compare),
      has_label_conflicts_(std::ranges::any_of(repeats_, [&](const detect::Match& match) {
        return detect::is_copy(match) &&
               analysis.entries[match.a].labels() != analysis.entries[match.b].labels();
      })) {}

Matches KeeperChoice::copies(const EntryAt& entry_at, std::span<const Standing> standings) const {
  if (repeats_.empty()) return {};
  Merits merits = merits_;
  for (auto& [entry, merit] : merits) {
    merit.label_stands = !standings[entry].flagged;
    merit.label_fit = -std::lround(10 * standings[entry].score);
  }
  const auto prove = [&](const detect::Match& proposed) {
    const Merit &item = merits.at(proposed.a), &other = merits.at(proposed.b);
    auto match = prove_repeat(*entry_at(proposed.a), *entry_at(proposed.b), proposed,
                              other.preference > item.preference, *compare_);
    if (match && detect::is_copy(*match) && !other.undamaged && item.undamaged)
      match = detect::as_variant(*match, "the other is damaged");
    return match;
  };
  Matches copies = detect::choose_keepers(repeats_, ranks_by(merits, standings.size()), prove);
  for (detect::Match& copy : copies) {
    if (detect::is_exact(copy) && detect::is_copy(copy))
      copy.evidence = why_it_stays(merits.at(copy.b), merits.at(copy.a));
  }
  return copies;
}

}  // namespace oddnote::scanning
