#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "oddnote/matrix.hpp"

namespace oddnote::detect {

/// For each recording, up to `count` others that are worth aligning with it, likeliest first. `features` are
/// their `cover_features`. Recordings with the same `source` are never each other's candidates.
///
/// Shingles of ten seconds go into a nearest-neighbour index. A recording looks up a few of its own, in every
/// key and at five tempi, and the neighbours vote for their recording and key.
std::vector<std::vector<std::size_t>> cover_candidates(std::span<const Matrix> features,
                                                       std::span<const std::size_t> source,
                                                       std::size_t count);

}  // namespace oddnote::detect
