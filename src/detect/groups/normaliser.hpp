#pragma once

#include <cstdint>
#include <vector>

#include "detect/groups/pair_hmm.hpp"

namespace oddnote::detect {

/// Symmetric score normalisation (S-norm): the mean of two z-scores, each against what one of the items
/// scores with strangers. A commonplace tune is close to many strangers, so it has to be closer still to its
/// group.
///
/// All items meet one panel of strangers, drawn evenly from the labels and filled up with decoys.
class ScoreNormaliser {
 public:
  ScoreNormaliser(const Membership& membership, PairHmm& hmm, std::uint64_t seed);

  /// The closeness of each pair: about 0, give or take 1, for strangers.
  std::vector<float> closeness(std::string_view stage, std::span<const ItemPair> pairs,
                               KeySearch keys_tried) const;

  /// The share of the panel that is made up.
  float decoy_share() const { return decoy_share_; }

 private:
  struct NullScores {
    float mean = 0;
    float deviation = 1;
  };

  static NullScores null_of(std::vector<double> similarities);

  const PairHmm& hmm_;
  std::vector<NullScores> nulls_;  // of each item's similarity to a stranger
  float decoy_share_ = 0;
};

}  // namespace oddnote::detect
