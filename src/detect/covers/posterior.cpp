#include "detect/covers/posterior.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect {
namespace {

// The affinity of true covers. `scripts/fit/covers.py` fits both.
constexpr double kUsualAffinity = 9;
constexpr double kUsualSpread = 6;
constexpr double kAffinityPriorClaims = 3;
constexpr double kLeastAffinity = 3;
constexpr double kLeastRelativeSpread = 0.25;

constexpr double kMostRatioPerLabel = 200;  // beyond this, two labels may as well be one song
constexpr double kVouchingRatio = 5;
constexpr double kUsualWrongShare = 0.02;  // of mislabels, and of outliers; never estimated below half of it
constexpr double kMostOutlierShare = 0.1;
constexpr double kMostWrongShare = 0.25;
constexpr double kWrongPriorClaims = 30;
constexpr int kShareRounds = 10;
constexpr double kSizePriorSongs = 2;

// The likelihood ratio of a cover to a stranger, at an affinity.
class CoverRatio {
 public:
  CoverRatio(std::span<const CoverEvidence> evidence, std::size_t labels)
      : most_(kMostRatioPerLabel * static_cast<double>(labels)) {
    std::vector<double> affinities;
    for (const CoverEvidence& one : evidence) {
      if (!one.mates.empty()) affinities.push_back(one.affinity);
    }
    if (affinities.empty()) return;
    const double median = stats::median(affinities);
    const double spread = (stats::quantile(affinities, 0.25) - median) / stats::normal_quantile(0.25);
    const double trust =
        1 - kAffinityPriorClaims / (kAffinityPriorClaims + static_cast<double>(affinities.size()));
    centre_ = std::max(kLeastAffinity, std::lerp(kUsualAffinity, median, trust));
    spread_ = std::max(kLeastRelativeSpread * centre_, std::lerp(kUsualSpread, spread, trust));
  }

  double operator()(double affinity) const {
    affinity = std::max(affinity, 0.0);
    const double short_by = std::max(0.0, centre_ - affinity) / spread_;
    const double density = std::exp(-short_by * short_by / 2) / (spread_ * std::sqrt(2 * std::numbers::pi));
    return std::min(density / stranger_density(affinity), most_);
  }

 private:
  double most_;
  double centre_ = kUsualAffinity;
  double spread_ = kUsualSpread;
};

// Where nearly every song has the same number of versions, one too many or too few is itself evidence. Where
// sizes vary, these odds are near 1. A wrong recording may also have replaced a right one, and changed no
// size.
class SongSizes {
 public:
  explicit SongSizes(const SongMembers& members) : members_(members) {
    for (const std::vector<std::size_t>& claims : members) {
      if (!claims.empty()) ++songs_[claims.size()];
    }
  }

  double odds_of_leaving(std::size_t from) const { return (1 + odds(from, -1)) / 2; }
  double odds_of_moving(std::size_t from, std::size_t to) const {
    return (1 + odds(from, -1) * odds(to, 1)) / 2;
  }

 private:
  double odds(std::size_t label, int change) const {
    const auto songs = [&](std::size_t size) {
      return kSizePriorSongs + (songs_.contains(size) ? songs_.at(size) : 0);
    };
    return songs(members_[label].size() + change) / songs(members_[label].size());
  }

  const SongMembers& members_;
  std::map<std::size_t, double> songs_;  // by size
};

class CoverModel {
 public:
  CoverModel(const LabelledCovers& data, const SongMembers& members, std::span<const CoverEvidence> evidence)
      : claims_(data.claims),
        guess_(data.claims.size() - (data.last_claim_is_guess ? 1 : 0)),
        evidence_(evidence),
        ratio_(evidence, members.size()),
        sizes_(members),
        per_label_(1 / std::max(1.0, static_cast<double>(members.size()) - 1)),
        own_(evidence.size(), 1),
        rivals_(evidence.size()),
        rival_sums_(evidence.size()) {
    for (std::size_t c = 0; c < evidence.size(); ++c) {
      if (!evidence[c].mates.empty()) own_[c] = ratio_(evidence[c].affinity);
      for (const auto& [label, affinity] : evidence[c].rivals) {
        rivals_[c].push_back({label, odds_for(c, label, affinity)});
        rival_sums_[c] += rivals_[c].back().probability;
      }
    }
  }

  std::vector<CoverPosterior> fit() {
    std::vector<CoverPosterior> posteriors(evidence_.size());
    for (int round = 0; round < kShareRounds; ++round) {
      double judged = kWrongPriorClaims;
      double mislabels = kWrongPriorClaims * kUsualWrongShare;
      double outliers = mislabels;
      for (std::size_t c = 0; c < posteriors.size(); ++c) {
        if (evidence_[c].mates.empty() || c == guess_) continue;
        ++judged;
        if (claims_[c].confirmed) continue;
        posteriors[c] = posterior(c);
        mislabels += posteriors[c].mislabel;
        outliers += posteriors[c].outlier;
      }
      mislabel_share_ = std::clamp(mislabels / judged, kUsualWrongShare / 2, kMostWrongShare);
      // An outlier looks like a cover that was too hard to hear, so only mislabels can show that errors are
      // many.
      outlier_share_ =
          std::clamp(outliers / judged, kUsualWrongShare / 2, std::max(kMostOutlierShare, mislabel_share_));
    }
    if (guess_ < posteriors.size()) posteriors[guess_] = posterior_of_guess();
    return posteriors;
  }

 private:
  double odds_for(std::size_t c, std::size_t label, double affinity) const {
    return per_label_ * ratio_(affinity) * sizes_.odds_of_moving(claims_[c].label, label);
  }

  // Failing to match the mates says nothing if it is they that are wrong.
  double own_ratio(std::size_t c) const {
    double all_wrong = 1;
    for (const ClaimLink& mate : evidence_[c].mates) {
      const double odds =
          claims_[mate.claim].confirmed ? 0 : mislabel_share_ * rival_sums_[mate.claim] + outlier_share_;
      all_wrong *= odds / (1 + odds);
    }
    return std::lerp(own_[c], 1.0, all_wrong);
  }

  // A match under another label is explained as well if that recording is the one misfiled.
  double odds_of_others_joining(std::size_t c) const {
    double odds = 0;
    for (const auto& [other, closeness] : evidence_[c].others) {
      if (evidence_[other].mates.empty() || claims_[other].confirmed) continue;
      odds += mislabel_share_ * odds_for(other, claims_[c].label, closeness) / (own_[other] + outlier_share_);
    }
    return odds;
  }

  CoverPosterior posterior(std::size_t c) const {
    // The size of a song points at one recording only if all the others match.
    const bool odd_one_out = std::ranges::all_of(
        evidence_[c].mates, [&](const ClaimLink& mate) { return own_[mate.claim] >= kVouchingRatio; });
    const double right =
        (1 - mislabel_share_ - outlier_share_) * own_ratio(c) * (1 + odds_of_others_joining(c));
    const double outlier = outlier_share_ * (odd_one_out ? sizes_.odds_of_leaving(claims_[c].label) : 1);
    return normalised(right, rivals_[c], mislabel_share_, outlier);
  }

  // It is as likely to be a new song as one of the collection.
  CoverPosterior posterior_of_guess() const {
    std::vector<LabelShare> rivals;
    for (const auto& [label, affinity] : evidence_[guess_].rivals)
      rivals.push_back({label, ratio_(affinity)});
    return normalised(per_label_ * own_[guess_], std::move(rivals), per_label_, 1);
  }

  static CoverPosterior normalised(double right, std::vector<LabelShare> rivals, double rival_weight,
                                   double outlier) {
    double mislabel = 0;
    for (const LabelShare& rival : rivals) mislabel += rival_weight * rival.probability;
    const double total = right + mislabel + outlier;
    for (LabelShare& rival : rivals) rival.probability *= rival_weight / total;
    std::ranges::stable_sort(rivals, std::greater(), &LabelShare::probability);
    return {mislabel / total, outlier / total, std::move(rivals)};
  }

  std::span<const Claim> claims_;
  std::size_t guess_;  // past the end if there is none
  std::span<const CoverEvidence> evidence_;
  CoverRatio ratio_;
  SongSizes sizes_;
  double per_label_;
  std::vector<double> own_;                      // likelihood ratios
  std::vector<std::vector<LabelShare>> rivals_;  // the same, times each label's share of the mislabels
  std::vector<double> rival_sums_;
  double mislabel_share_ = kUsualWrongShare;
  double outlier_share_ = kUsualWrongShare;
};

}  // namespace

std::vector<CoverPosterior> cover_posteriors(const LabelledCovers& data, const SongMembers& members,
                                             std::span<const CoverEvidence> evidence) {
  return CoverModel(data, members, evidence).fit();
}

}  // namespace oddnote::detect
