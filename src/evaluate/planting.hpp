#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "core/random.hpp"

namespace oddnote::evaluating {

/// The claims, with 5% of each label's moved to another label at random, as in Lu et al.
///
/// What is left over when a label's 5% is rounded passes to the next label, so small labels take turns. A
/// label gives only if three items stay, and receives only if it has three. At least one claim moves if any
/// can. A confirmed claim never moves, and no item gets a label twice. `claims` are in order of item.
std::vector<Claim> plant_wrong_labels(std::span<const Claim> claims, std::size_t label_count, Random& random);

}  // namespace oddnote::evaluating
