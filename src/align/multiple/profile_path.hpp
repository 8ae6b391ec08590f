#pragma once

#include <span>
#include <vector>

#include "align/corridor.hpp"
#include "align/multiple/profile.hpp"

namespace oddnote::align {

/// Scores for a pair of rows. A match earns 1, and a gap of k columns costs `gap + k * gap_column`.
struct ProfileScoring {
  float mismatch = 0;
  float gap = 0;
  float gap_column = 0;
  bool free_ends = false;  ///< `gap` is not charged at either end of the alignment
};

/// The best way to join two profiles that passes through `anchors` (Gotoh's recurrence).
///
/// Two columns score the weighted mean over their pairs of rows. Half of a gap's cost falls where it opens
/// and half where it closes, each less the share of rows that have a gap there anyway, as in MAFFT.
std::vector<Step> best_path(const Profile& first, const Profile& second, const ProfileScoring& scoring,
                            std::span<const Cell> anchors);

}  // namespace oddnote::align
