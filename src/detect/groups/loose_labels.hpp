#pragma once

#include <span>
#include <vector>

#include "detect/groups/group_fit.hpp"

namespace oddnote::detect {

/// For each label, whether it gathers unrelated pieces, as a genre does, in a collection that is mostly filed
/// that way. Nearly every member of such a label would pass for a stranger.
std::vector<bool> loose_labels(const Membership& membership, std::span<const GroupFit> own);

}  // namespace oddnote::detect
