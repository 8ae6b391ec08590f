#pragma once

#include <array>
#include <vector>

#include "detect/groups/background.hpp"
#include "detect/groups/forward.hpp"

namespace oddnote::detect {

/// The musical side of the model in forward.hpp: what each pairing of symbols, and each move, is worth.
class Emissions {
 public:
  Emissions(Alphabet alphabet, const Background& background);

  const Moves& moves() const { return moves_; }
  /// The channels in use: rhythm only if the collection has any.
  std::size_t channels() const { return channels_; }
  /// Symbol `position` of an encoding, ready to be explained. It points into this object.
  QuerySymbol query_symbol(const Encoding& encoding, std::size_t position) const;

 private:
  using Table = std::array<OddsRow, kCodeCount>;

  const Background& background_;
  Moves moves_;
  std::size_t channels_;
  std::vector<Table> pitches_;  // by the surprise of the query's pitch, in half bits
  Table steps_{};
  Table shapes_{};
  Table rhythms_{};
};

}  // namespace oddnote::detect
