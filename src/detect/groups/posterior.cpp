#include "detect/groups/posterior.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "detect/groups/loose_labels.hpp"

namespace oddnote::detect {
namespace {

/// Evidence rises with an item's affinity, and falls with what the group has led one to expect.
struct EvidenceCurve {
  double affinity;
  double cohesion;
  double offset;

  double at(const GroupFit& fit) const {
    return affinity * fit.affinity - cohesion * std::log(std::max(fit.cohesion, 0.0F) + 0.5) + offset;
  }
};

// Fitted to planted faults, as are the next four, by scripts/fit/constants.py.
constexpr EvidenceCurve kAmongStrangers = {6.7, 6.8, -0.4};
constexpr EvidenceCurve kAmongDecoys = {7.5, 4, -4.25};
constexpr double kHalfTrustMates =
    2.6;                             // a group with this many members gives half the evidence of a large one
constexpr double kRivalPower = 1.3;  // a close stranger is rarer than a distant member
constexpr double kRivalOffset = -0.15;
constexpr double kRivalCeiling = 20;  // on the odds that one group can give, as two may hold the same tune

// In choosing among other groups, affinity counts for more than it does as evidence: a loose group would take
// in anything.
constexpr double kAppealEvidence = 0.7;
constexpr double kAppealAffinity = 2.8;

constexpr double kUnseenRivals = 0.2;  // the evidence for each group that was not worth a closer look

constexpr double kUsualWrongShare = 0.075;
constexpr double kUsualWrongWeight = 90;   // claims that the usual share counts for
constexpr double kLeastWrongShare = 0.02;  // so that the only fault of a large collection is still found
constexpr double kEvenSplitWeight = 4;     // wrong claims that "half belong to another group" counts for
constexpr double kLeastSplit = 0.05;       // of either kind of wrong claim
constexpr std::size_t kLeastSymbols = 3;   // a shorter scrap is as far from its own group as from any other
constexpr int kEmRounds = 8;
constexpr std::size_t kMostSuggestions = 3;

/// How many claims are wrong, and how many of those belong to another group.
struct Priors {
  double wrong = kUsualWrongShare;
  double misfiled = 0.5;

  /// The likelihood of a wrong claim, given the mean evidence of the other groups.
  double elsewhere(double rivals) const { return 1 - misfiled + misfiled * rivals; }
  double odds(double rivals) const { return wrong / (1 - wrong) * elsewhere(rivals); }
};

/// The likelihood ratios of a claim that can be judged.
struct Likelihoods {
  std::size_t claim = 0;
  double own = 1;
  double rivals = 1;
  std::optional<double> only_mate_rivals;  ///< in a group of two, unless the other is confirmed

  double chance_wrong(const Priors& priors) const {
    // When two disagree, either may be the wrong one.
    const double mate = only_mate_rivals ? priors.odds(*only_mate_rivals) : 0;
    const double odds = priors.odds(rivals) * (1 + mate) / (own + mate);
    return odds / (1 + odds);
  }
};

Priors estimate_priors(std::span<const Likelihoods> cases) {
  Priors priors;
  for (int round = 0; round < kEmRounds; ++round) {
    double wrong = 0;
    double misfiled = 0;
    for (const Likelihoods& each : cases) {
      const double chance = each.chance_wrong(priors);
      wrong += chance;
      misfiled += chance * priors.misfiled * each.rivals / priors.elsewhere(each.rivals);
    }
    const double claims = static_cast<double>(cases.size()) + kUsualWrongWeight;
    priors.wrong = std::clamp((wrong + kUsualWrongWeight * kUsualWrongShare) / claims, kLeastWrongShare, 0.5);
    priors.misfiled = std::lerp(kLeastSplit, 1 - kLeastSplit,
                                (misfiled + kEvenSplitWeight / 2) / (wrong + kEvenSplitWeight));
  }
  return priors;
}

class Posterior {
 public:
  Posterior(const Membership& membership, std::span<const GroupFit> own,
            std::span<const std::vector<GroupFit>> rivals, float decoy_share)
      : membership_(membership),
        loose_(loose_labels(membership, own)),
        rivals_(rivals),
        decoy_share_(decoy_share),
        other_groups_(static_cast<double>(std::ranges::count_if(
                          membership.of_label, [](const auto& claims) { return !claims.empty(); })) -
                      1) {}

  std::string why_unjudged(const GroupFit& own) const {
    if (membership_.sequences[own.item].symbols.size() < kLeastSymbols) {
      return fmt::format("it has fewer than {} symbols, too few to tell where it belongs", kLeastSymbols);
    }
    if (own.links.empty()) return "it is the only sequence of its label";
    if (loose_[own.label]) {
      return "the sequences of its label are hardly closer than strangers, so the label seems to name no one "
             "piece";
    }
    if (own.links.size() == 1 && other_groups_ == 0 && !mate_of(own).confirmed) {
      return "its label has only 2 sequences, and there is no other label to compare them with";
    }
    return {};
  }

  Likelihoods likelihoods_of(std::size_t claim, const GroupFit& own) const {
    Likelihoods result{claim, std::exp(membership_evidence(own, decoy_share_)), mean_rival(own.item)};
    if (own.links.size() == 1 && !mate_of(own).confirmed)
      result.only_mate_rivals = mean_rival(own.links[0].item);
    return result;
  }

  void suggest(const Likelihoods& each, const Priors& priors, Judgement& judgement) const {
    double misfiled = 0;  // the chance, if the claim is wrong, that one of these groups is right
    double total = 0;
    for (const GroupFit& fit : rivals_[membership_.claims[each.claim].item]) {
      misfiled += priors.misfiled * rival_ratio(fit) / other_groups_ / priors.elsewhere(each.rivals);
      const double appeal =
          std::exp(kAppealEvidence * membership_evidence(fit, decoy_share_) + kAppealAffinity * fit.affinity);
      judgement.suggestions.push_back({fit.label, appeal});
      total += appeal;
    }
    for (LabelShare& suggestion : judgement.suggestions) {
      const double share = misfiled * suggestion.probability / total;
      suggestion.probability = share * *judgement.score;
      judgement.fits_other = judgement.fits_other || share > kMislabelShare;
    }
    std::ranges::stable_sort(judgement.suggestions, std::greater(), &LabelShare::probability);
    judgement.suggestions.resize(std::min(judgement.suggestions.size(), kMostSuggestions));
  }

 private:
  static constexpr double kMislabelShare = 0.4;

  const Claim& mate_of(const GroupFit& own) const {
    const auto& claims = membership_.of_label[own.label];
    return membership_.claims[*std::ranges::find(claims, own.links[0].item,
                                                 [&](std::size_t c) { return membership_.claims[c].item; })];
  }

  double rival_ratio(const GroupFit& fit) const {
    return 1 / (std::exp(-kRivalPower * membership_evidence(fit, decoy_share_) - kRivalOffset) +
                1 / (kRivalCeiling * other_groups_));
  }

  double mean_rival(std::size_t item) const {
    if (other_groups_ == 0) return 1;
    double sum = 0;
    for (const GroupFit& fit : rivals_[item]) sum += rival_ratio(fit);
    return sum / other_groups_ + kUnseenRivals;
  }

  const Membership& membership_;
  std::vector<bool> loose_;
  std::span<const std::vector<GroupFit>> rivals_;
  float decoy_share_;
  double other_groups_;
};

}  // namespace

double membership_evidence(const GroupFit& fit, float decoy_share) {
  const double mates = std::max(2.0, static_cast<double>(fit.links.size()));
  return std::lerp(kAmongStrangers.at(fit), kAmongDecoys.at(fit), double{decoy_share}) * mates /
         (mates + kHalfTrustMates);
}

std::vector<Judgement> weigh_claims(const Membership& membership, std::span<const GroupFit> own,
                                    std::span<const std::vector<GroupFit>> rivals, float decoy_share) {
  const Posterior posterior(membership, own, rivals, decoy_share);
  std::vector<Judgement> judgements(own.size());
  std::vector<Likelihoods> cases;
  for (std::size_t c = 0; c < own.size(); ++c) {
    judgements[c].typicality = own[c].typicality();
    if (membership.claims[c].confirmed) {
      judgements[c].score = 0;
      continue;
    }
    judgements[c].unjudged = posterior.why_unjudged(own[c]);
    if (judgements[c].unjudged.empty()) cases.push_back(posterior.likelihoods_of(c, own[c]));
  }
  const Priors priors = estimate_priors(cases);
  for (const Likelihoods& each : cases) {
    judgements[each.claim].score = each.chance_wrong(priors);
    posterior.suggest(each, priors, judgements[each.claim]);
  }
  return judgements;
}

}  // namespace oddnote::detect
