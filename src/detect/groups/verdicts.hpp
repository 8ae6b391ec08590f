// From ties to the probability that a claim is wrong.
#pragma once

#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/groups/ties.hpp"

namespace oddnote::detect {

/// The log of how much likelier a tie is for a member of the group than for a stranger.
double membership_evidence(const Tie& tie, float decoy_share);

/// Sets `score` or `unjudged`, `fits_other`, `suggestions` and `typicality` of each claim.
///
/// A claim is right, or its item belongs to another group, or to none. The shares of the three are estimated
/// from the collection, so a clean one needs more evidence for a flag than an untidy one.
std::vector<Judgement> weigh_claims(const Filing& filing, std::span<const Tie> own,
                                    std::span<const std::vector<Tie>> rivals, float decoy_share);

}  // namespace oddnote::detect
