#include "detect/groups/default_method.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "detect/groups/evidence.hpp"
#include "detect/groups/island_map.hpp"
#include "detect/groups/rivals.hpp"
#include "detect/groups/verdicts.hpp"
#include "detect/groups/whole_labels.hpp"

namespace oddnote::detect {
namespace {

constexpr double kDefaultCut = 0.4;  // about half the best F1, which is where F1 peaks

void set_key_shifts(const Filing& filing, const Comparer& comparer, std::span<Judgement> judgements) {
  parallel_for(filing.of_label.size(), [&](std::size_t label) {
    const auto& claims = filing.of_label[label];
    if (claims.empty()) return;
    const std::size_t typical =
        std::ranges::max(claims, {}, [&](std::size_t c) { return judgements[c].typicality; });
    for (const std::size_t c : claims) {
      judgements[c].key_shift = comparer.key_shift(filing.claims[c].item, filing.claims[typical].item);
    }
  });
}

}  // namespace

Judgements judge_by_default(const LabelledSequences& data, const JudgeOptions& options) {
  if (data.claims.empty()) return {};
  const Filing filing(data);
  Comparer comparer(filing);
  const Yardstick yardstick(filing, comparer, options.seed);
  const Ties ties(filing, yardstick, options.seed);
  const auto own = ties.own();
  const auto rivals = find_rivals(filing, comparer.strands(), yardstick, ties);

  Judgements result{.claims = weigh_claims(filing, own, rivals, yardstick.decoy_share()),
                    .labels = find_twin_groups(filing, own, rivals),
                    .confusion = group_confusion(filing, own, rivals),
                    .map = island_map(filing, own, rivals)};
  std::ranges::move(find_split_groups(filing, own), std::back_inserter(result.labels));
  if (data.sequences.front().alphabet == Alphabet::chords) set_key_shifts(filing, comparer, result.claims);
  parallel_for(own.size(), [&](std::size_t c) {
    Judgement& judgement = result.claims[c];
    judgement.flagged =
        !data.claims[c].confirmed && judgement.score >= options.threshold.value_or(kDefaultCut);
    if (!judgement.flagged) return;
    judgement.neighbours = nearest_items(own[c], rivals[own[c].item]);
    judgement.mismatch = unexplained_stretch(comparer, own[c]);
  });
  return result;
}

}  // namespace oddnote::detect
