#pragma once

#include <cstdint>
#include <vector>

#include "detect/groups/pair_hmm.hpp"

namespace oddnote::detect {

/// Symmetric score normalisation (S-norm): the mean of two z-scores, each against what one of the items
/// scores with strangers. A commonplace tune is close to many strangers, so it has to be closer still to its
/// group.
///
/// All items meet one panel of strangers, filled up with decoys.
class ScoreNormaliser {
 public:
  /// The panel is drawn evenly from the labels, and an item skips those of its own.
  ScoreNormaliser(const Membership& membership, PairHmm& hmm, std::uint64_t seed);
  /// With no labels to tell strangers by, an item skips those that are far closer to it than the decoys are.
  /// Only the items of `pairs` can be normalised.
  ScoreNormaliser(const Membership& membership, PairHmm& hmm, std::uint64_t seed,
                  std::span<const ItemPair> pairs);

  /// The pairs' similarities as z-scores: about 0, give or take 1, for strangers.
  std::vector<float> z_scores(std::span<const ItemPair> pairs, std::vector<float> similarities) const;

  /// The share of the panel that is made up.
  float decoy_share() const { return decoy_share_; }

 private:
  struct NullScores {
    float mean = 0;
    float deviation = 1;
  };

  static NullScores null_of(std::vector<double> similarities);
  /// The last `telling_decoys` of the panel tell which of the others are no strangers.
  void meet(const Membership& membership, const PairHmm& hmm, std::span<const std::size_t> items,
            std::span<const std::size_t> panel, std::size_t telling_decoys);

  std::vector<NullScores> nulls_;  // of each item's similarity to a stranger
  float decoy_share_ = 0;
};

}  // namespace oddnote::detect
