#include "detect/groups/default_method.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "detect/groups/evidence.hpp"
#include "detect/groups/island_map.hpp"
#include "detect/groups/measures.hpp"
#include "detect/groups/posterior.hpp"
#include "detect/groups/rivals.hpp"
#include "detect/groups/whole_labels.hpp"

namespace oddnote::detect {
namespace {

// About half the best F1, which is where F1 peaks. scripts/fit/constants.py fits it.
constexpr double kDefaultCut = 0.4;

void set_key_shifts(const Membership& membership, const PairHmm& hmm, std::span<Judgement> judgements) {
  parallel_for(membership.of_label.size(), [&](std::size_t label) {
    const auto& claims = membership.of_label[label];
    if (claims.empty()) return;
    const std::size_t typical =
        std::ranges::max(claims, {}, [&](std::size_t c) { return judgements[c].typicality; });
    for (const std::size_t c : claims) {
      judgements[c].key_shift = hmm.key_shift(membership.claims[c].item, membership.claims[typical].item);
    }
  });
}

// `hmm` is null if the items are not compared as sequences.
Judgements judge_by(const Closeness& measure, const PairHmm* hmm, const Membership& membership,
                    const JudgeOptions& options) {
  const GroupFits fits(membership, measure, options.seed);
  const auto own = fits.own();
  const auto rivals = find_rivals(membership, measure, fits);

  Judgements result{.claims = weigh_claims(membership, own, rivals, measure.decoy_share()),
                    .labels = find_twin_groups(membership, own, rivals),
                    .confusion = group_confusion(membership, own, rivals),
                    .map = island_map(membership, own, rivals)};
  std::ranges::move(find_split_groups(membership, own), std::back_inserter(result.labels));
  if (hmm != nullptr && membership.sequences.front().alphabet == Alphabet::chords)
    set_key_shifts(membership, *hmm, result.claims);
  parallel_for(own.size(), [&](std::size_t c) {
    Judgement& judgement = result.claims[c];
    judgement.flagged =
        !membership.claims[c].confirmed && judgement.score >= options.threshold.value_or(kDefaultCut);
    if (!judgement.flagged) return;
    judgement.neighbours = nearest_items(own[c], rivals[own[c].item]);
    if (hmm != nullptr) judgement.mismatch = unexplained_stretch(*hmm, own[c]);
  });
  return result;
}

}  // namespace

Judgements judge_by_default(const LabelledSequences& data, const JudgeOptions& options) {
  if (data.claims.empty()) return {};
  const Membership membership(data);
  if (are_arrangements(data.scores))
    return judge_by(ArrangementCloseness(membership, data.scores, options.seed), nullptr, membership,
                    options);
  const SequenceCloseness measure(membership, data.scores, options.seed);
  return judge_by(measure, &measure.hmm(), membership, options);
}

}  // namespace oddnote::detect
