#pragma once

#include <optional>
#include <span>

#include "detect/repeats/clip_alignment.hpp"
#include "detect/repeats/repeats.hpp"

namespace oddnote::detect {

/// Decides whether clips `a` and `b` hold one recording, and how much of each it fills. `seeds` are the
/// places to start from. An excerpt is the `a` of the result, whichever way round the clips are given.
std::optional<Match> match_clips(std::span<const Fingerprint* const> clips, std::size_t a, std::size_t b,
                                 std::span<const WordSeed> seeds);

}  // namespace oddnote::detect
