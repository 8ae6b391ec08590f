// The pairs of melodies, chord sheets or token strings that may be versions, and what their alignment shows.
#pragma once

#include <array>
#include <vector>

#include "detect/groups/closeness.hpp"
#include "detect/versions/versions.hpp"

namespace oddnote::detect {

struct SequenceEvidence {
  ItemPair pair;
  float similarity = 0;  ///< nats per symbol
  float z_score = 0;
  float shorter = 0;  ///< the length of the shorter, where a passage that recurs counts once
  float longer = 0;

  /// What the log odds are a weighted sum of. The first is 1.
  std::array<double, 5> terms() const;
  /// That the two are one piece, in a collection of `items`.
  double log_odds(Alphabet alphabet, std::size_t items) const;
};

/// The log of how much less likely two items are to be one piece among `items` than among a few hundred.
double crowding(std::size_t items);

/// Each pair once, the lower item first.
std::vector<SequenceEvidence> align_candidates(const Pieces& pieces, std::uint64_t seed);

}  // namespace oddnote::detect
