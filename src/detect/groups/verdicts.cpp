#include "detect/groups/verdicts.hpp"

#include <fmt/core.h>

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

  double at(const Tie& tie) const {
    return affinity * tie.affinity - cohesion * std::log(std::max(tie.cohesion, 0.0F) + 0.5) + offset;
  }
};

// Fitted to planted faults, as are the next four; see docs/groups.md.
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
constexpr int kRateRounds = 8;
constexpr std::size_t kMostSuggestions = 3;

/// How many claims are wrong, and how many of those belong to another group.
struct Rates {
  double wrong = kUsualWrongShare;
  double misfiled = 0.5;

  /// The likelihood of a wrong claim, given the mean evidence of the other groups.
  double elsewhere(double rivals) const { return 1 - misfiled + misfiled * rivals; }
  double odds(double rivals) const { return wrong / (1 - wrong) * elsewhere(rivals); }
};

/// The likelihood ratios of a claim that can be judged.
struct Case {
  std::size_t claim = 0;
  double own = 1;
  double rivals = 1;
  std::optional<double> only_mate_rivals;  ///< in a group of two, unless the other is confirmed

  double chance_wrong(const Rates& rates) const {
    // When two disagree, either may be the wrong one.
    const double mate = only_mate_rivals ? rates.odds(*only_mate_rivals) : 0;
    const double odds = rates.odds(rivals) * (1 + mate) / (own + mate);
    return odds / (1 + odds);
  }
};

Rates estimate_rates(std::span<const Case> cases) {
  Rates rates;
  for (int round = 0; round < kRateRounds; ++round) {
    double wrong = 0;
    double misfiled = 0;
    for (const Case& each : cases) {
      const double chance = each.chance_wrong(rates);
      wrong += chance;
      misfiled += chance * rates.misfiled * each.rivals / rates.elsewhere(each.rivals);
    }
    const double claims = static_cast<double>(cases.size()) + kUsualWrongWeight;
    rates.wrong = std::clamp((wrong + kUsualWrongWeight * kUsualWrongShare) / claims, kLeastWrongShare, 0.5);
    rates.misfiled = std::lerp(kLeastSplit, 1 - kLeastSplit,
                               (misfiled + kEvenSplitWeight / 2) / (wrong + kEvenSplitWeight));
  }
  return rates;
}

class Weigher {
 public:
  Weigher(const Filing& filing, std::span<const Tie> own, std::span<const std::vector<Tie>> rivals,
          float decoy_share)
      : filing_(filing),
        loose_(loose_labels(filing, own)),
        rivals_(rivals),
        decoy_share_(decoy_share),
        other_groups_(static_cast<double>(std::ranges::count_if(
                          filing.of_label, [](const auto& claims) { return !claims.empty(); })) -
                      1) {}

  std::string why_unjudged(const Tie& own) const {
    if (filing_.sequences[own.item].symbols.size() < kLeastSymbols) {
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

  Case case_of(std::size_t claim, const Tie& own) const {
    Case result{claim, std::exp(membership_evidence(own, decoy_share_)), mean_rival(own.item)};
    if (own.links.size() == 1 && !mate_of(own).confirmed)
      result.only_mate_rivals = mean_rival(own.links[0].item);
    return result;
  }

  void suggest(const Case& each, const Rates& rates, Judgement& judgement) const {
    double misfiled = 0;  // the chance, if the claim is wrong, that one of these groups is right
    double total = 0;
    for (const Tie& tie : rivals_[filing_.claims[each.claim].item]) {
      misfiled += rates.misfiled * rival_ratio(tie) / other_groups_ / rates.elsewhere(each.rivals);
      const double appeal =
          std::exp(kAppealEvidence * membership_evidence(tie, decoy_share_) + kAppealAffinity * tie.affinity);
      judgement.suggestions.push_back({tie.label, appeal});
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

  const Claim& mate_of(const Tie& own) const {
    const auto& claims = filing_.of_label[own.label];
    return filing_.claims[*std::ranges::find(claims, own.links[0].item,
                                             [&](std::size_t c) { return filing_.claims[c].item; })];
  }

  double rival_ratio(const Tie& tie) const {
    return 1 / (std::exp(-kRivalPower * membership_evidence(tie, decoy_share_) - kRivalOffset) +
                1 / (kRivalCeiling * other_groups_));
  }

  double mean_rival(std::size_t item) const {
    if (other_groups_ == 0) return 1;
    double sum = 0;
    for (const Tie& tie : rivals_[item]) sum += rival_ratio(tie);
    return sum / other_groups_ + kUnseenRivals;
  }

  const Filing& filing_;
  std::vector<bool> loose_;
  std::span<const std::vector<Tie>> rivals_;
  float decoy_share_;
  double other_groups_;
};

}  // namespace

double membership_evidence(const Tie& tie, float decoy_share) {
  const double mates = std::max(2.0, static_cast<double>(tie.links.size()));
  return std::lerp(kAmongStrangers.at(tie), kAmongDecoys.at(tie), double{decoy_share}) * mates /
         (mates + kHalfTrustMates);
}

std::vector<Judgement> weigh_claims(const Filing& filing, std::span<const Tie> own,
                                    std::span<const std::vector<Tie>> rivals, float decoy_share) {
  const Weigher weigher(filing, own, rivals, decoy_share);
  std::vector<Judgement> judgements(own.size());
  std::vector<Case> cases;
  for (std::size_t c = 0; c < own.size(); ++c) {
    judgements[c].typicality = own[c].typicality();
    if (filing.claims[c].confirmed) {
      judgements[c].score = 0;
      continue;
    }
    judgements[c].unjudged = weigher.why_unjudged(own[c]);
    if (judgements[c].unjudged.empty()) cases.push_back(weigher.case_of(c, own[c]));
  }
  const Rates rates = estimate_rates(cases);
  for (const Case& each : cases) {
    judgements[each.claim].score = each.chance_wrong(rates);
    weigher.suggest(each, rates, judgements[each.claim]);
  }
  return judgements;
}

}  // namespace oddnote::detect
