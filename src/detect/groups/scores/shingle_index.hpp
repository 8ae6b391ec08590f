// Weighs the shingles of a collection, and finds the scores that share rare ones.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/groups/closeness.hpp"
#include "notation/views/score_sketch.hpp"

namespace oddnote::detect {

/// What two scores share, in the transposition under which that is most.
struct ShingleOverlap {
  int shift = 0;  ///< semitones, from 0 to 11, that move the first up to the second
  std::size_t count = 0;
  float weight = 0;
  float share_of_a = 0;  ///< of the weight of all its shingles
  float share_of_b = 0;

  float cosine() const { return std::sqrt(share_of_a * share_of_b); }
};

class ShingleIndex {
 public:
  /// A null sketch has no shingles. The sketches must outlive the index.
  explicit ShingleIndex(std::span<const ScoreSketch* const> sketches);

  ShingleOverlap overlap(ItemPair pair) const;

  /// Pairs that may be versions, for the items that are `sought` (all, if that is empty): each once, the
  /// lower item first. Their number and the time are linear in the collection.
  std::vector<ItemPair> candidates(const std::vector<bool>& sought) const;

 private:
  std::vector<std::span<const Shingle>> shingles_;
  std::vector<std::vector<std::uint8_t>> weights_;  // of each shingle, by its inverse document frequency
  std::vector<float> totals_;
};

}  // namespace oddnote::detect
