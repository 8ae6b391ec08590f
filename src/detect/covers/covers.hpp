// Finds the recordings that are one song, and those that are filed under another.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/covers/search.hpp"

namespace oddnote::detect {

/// The pairs that are one song, closest first. Whatever they connect is one family: two families of several
/// recordings are joined only by links that start and end on different recordings, so a medley joins one.
std::vector<CoverPair> tie_covers(const CoverSearch& search);

struct LabelledCovers {
  const CoverSearch& search;
  std::span<const std::size_t> recordings;  ///< item i is this recording of `search`
  std::span<const Claim> claims;
  std::size_t label_count = 0;
  bool last_claim_is_guess = false;  ///< nobody filed it, so its label is no likelier than any other
};

/// Judges each claim, where a label is one song. The score is the probability that the claim is wrong.
Judgements judge_covers(const LabelledCovers& data, const JudgeOptions& options);

}  // namespace oddnote::detect
