// How close each recording is to its own song, and to others.
#pragma once

#include <cstddef>
#include <vector>

#include "detect/covers/covers.hpp"

namespace oddnote::detect {

struct ClaimLink {
  std::size_t claim = 0;
  double closeness = 0;
};

struct SongAffinity {
  std::size_t label = 0;
  double affinity = 0;
};

/// An affinity is a soft maximum of the closeness to a song's recordings, and is about 0 for a stranger.
struct CoverEvidence {
  std::vector<ClaimLink>
      mates;  ///< the claims under its label that it was aligned with; none is a copy of it
  std::vector<ClaimLink> others;  ///< the same under labels that it does not have, closest first
  double affinity = 0;            ///< to its own label, if it has mates
  std::vector<SongAffinity> rivals;
};

/// The claims of comparable recordings, by label.
using SongMembers = std::vector<std::vector<std::size_t>>;
SongMembers song_members(const LabelledCovers& data);

/// For each claim. In a large group, a recording meets a dozen mates beside those that the search found.
std::vector<CoverEvidence> gather_cover_evidence(const LabelledCovers& data, const SongMembers& members);

}  // namespace oddnote::detect
