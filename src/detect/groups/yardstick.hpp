#pragma once

#include <cstdint>
#include <vector>

#include "detect/groups/comparer.hpp"

namespace oddnote::detect {

/// Puts similarities on one scale: deviations above what each of the two items scores with strangers. A
/// commonplace tune is close to many strangers, so it has to be closer still to its group.
///
/// All items meet one panel of strangers, drawn evenly from the labels and filled up with decoys.
class Yardstick {
 public:
  Yardstick(const Filing& filing, Comparer& comparer, std::uint64_t seed);

  /// The closeness of each pair: about 0, give or take 1, for strangers.
  std::vector<float> closeness(std::string_view stage, std::span<const ItemPair> pairs, Care care) const;

  /// The share of the panel that is made up.
  float decoy_share() const { return decoy_share_; }

 private:
  struct Chance {
    float mean = 0;
    float deviation = 1;
  };

  static Chance chance_of(std::vector<double> similarities);

  const Comparer& comparer_;
  std::vector<Chance> chance_;  // of each item's similarity to a stranger
  float decoy_share_ = 0;
};

}  // namespace oddnote::detect
