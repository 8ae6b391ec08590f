// From fits to the probability that a claim is wrong.
#pragma once

#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/groups/group_fit.hpp"

namespace oddnote::detect {

/// The log of how much likelier a fit is for a member of the group than for a stranger.
double membership_evidence(const GroupFit& fit, float decoy_share);

/// Sets `score` or `unjudged`, `fits_other`, `suggestions` and `typicality` of each claim.
///
/// A claim is right, or its item belongs to another group, or to none. The shares of the three are estimated
/// from the collection, so a clean one needs more evidence for a flag than an untidy one.
std::vector<Judgement> weigh_claims(const Membership& membership, std::span<const GroupFit> own,
                                    std::span<const std::vector<GroupFit>> rivals, float decoy_share);

}  // namespace oddnote::detect
