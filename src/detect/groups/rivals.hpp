#pragma once

#include <vector>

#include "detect/groups/group_fit.hpp"

namespace oddnote::detect {

/// For each item, its fits to the few other groups that it may belong in. The search is wide for the items
/// that fit their own group badly; the rest get a fit only to a group that comes near their own.
std::vector<std::vector<GroupFit>> find_rivals(const Membership& membership, const Closeness& measure,
                                               const GroupFits& fits);

}  // namespace oddnote::detect
