// Bayes' rule between a right label, another song of the collection, and a song that is not in it.
#pragma once

#include <span>
#include <vector>

#include "detect/covers/affinity.hpp"

namespace oddnote::detect {

struct CoverPosterior {
  double mislabel = 0;
  double outlier = 0;
  std::vector<LabelShare> rivals;  ///< what `mislabel` is made of, likeliest first
};

/// For each claim; 0 for one with no mates. The shares of the three kinds, and how close true covers come,
/// are estimated from the collection.
std::vector<CoverPosterior> cover_posteriors(const LabelledCovers& data, const SongMembers& members,
                                             std::span<const CoverEvidence> evidence);

}  // namespace oddnote::detect
