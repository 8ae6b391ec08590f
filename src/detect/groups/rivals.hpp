#pragma once

#include <vector>

#include "detect/groups/ties.hpp"

namespace oddnote::detect {

/// For each item, its ties to the few other groups that it may belong in. The search is wide for the items
/// that fit their own group badly; the rest get a tie only to a group that comes near their own.
std::vector<std::vector<Tie>> find_rivals(const Filing& filing, std::span<const Strand> strands,
                                          const Yardstick& yardstick, const Ties& ties);

}  // namespace oddnote::detect
