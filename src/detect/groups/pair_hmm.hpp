#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "detect/groups/background.hpp"
#include "detect/groups/closeness.hpp"
#include "detect/groups/emissions.hpp"
#include "detect/groups/transposition.hpp"

namespace oddnote::detect {

/// Measures how alike the items of a collection are.
class PairHmm {
 public:
  explicit PairHmm(const Membership& membership);
  PairHmm(const PairHmm&) = delete;
  PairHmm& operator=(const PairHmm&) = delete;

  std::span<const Encoding> encodings() const { return encodings_; }

  /// Adds a made-up stranger in the style of the collection, and returns its number as an item.
  std::size_t add_decoy(const Sequence& model, Random& random);

  /// For each pair, the log odds per symbol with which each explains the other, averaged over both ways.
  std::vector<float> similarities(std::string_view stage, std::span<const ItemPair> pairs,
                                  KeySearch keys_tried) const;

  /// The log odds that `target` earns on each symbol of the encoding of `item`.
  std::vector<float> gains(std::size_t item, std::size_t target) const;

  /// The semitones, from -5 to 6, that move `item` to the key of `model`. Not for tokens.
  int key_shift(std::size_t item, std::size_t model) const;

 private:
  struct Direction;

  std::vector<QuerySymbol> excerpts(std::size_t item) const;
  Target target_for(std::size_t query, std::size_t item, int shift) const;
  int best_shift(std::size_t query, std::size_t item) const;
  float blend(ItemPair pair, float a_by_b, float b_by_a) const;
  void explain(std::span<Direction> directions, KeySearch keys_tried) const;
  void add_progressions(std::size_t item);

  Alphabet alphabet_;
  std::vector<Encoding> encodings_;
  Background background_;
  Emissions emissions_;
  std::vector<std::vector<Progression>> progressions_;
};

}  // namespace oddnote::detect
