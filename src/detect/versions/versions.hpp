// Finds the scores, tunes and sheets that are versions of one piece, with no need of labels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "notation/views/score_sketch.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote::detect {

struct Pieces {
  std::span<const Sequence> sequences;         ///< of one alphabet, and none empty
  std::span<const ScoreSketch* const> scores;  ///< as in `LabelledSequences`
  std::size_t first_query = 0;                 ///< only pairs with an item from this one on are sought
};

/// Two items that are one piece.
struct VersionLink {
  std::size_t a = 0;  ///< the later of the two
  std::size_t b = 0;
  double probability = 0;
  std::string evidence;  ///< the alignment in words, in which "it" is a
};

/// Just enough links to connect each family, the likeliest first. Time and memory are linear in the
/// collection.
std::vector<VersionLink> find_versions(const Pieces& pieces, std::uint64_t seed);

}  // namespace oddnote::detect
