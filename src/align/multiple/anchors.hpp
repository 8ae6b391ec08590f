#pragma once

#include <vector>

#include "align/corridor.hpp"
#include "align/multiple/profile.hpp"

namespace oddnote::align {

/// MAFFT's anchors: the middles of the best chain of long, nearly equal stretches of two profiles, ascending.
/// Stretches are looked for only at the lags where the profiles correlate most.
std::vector<Cell> find_anchors(const Profile& first, const Profile& second);

}  // namespace oddnote::align
