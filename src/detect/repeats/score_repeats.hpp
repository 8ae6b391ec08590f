#pragma once

#include <span>
#include <vector>

#include "detect/repeats/repeats.hpp"
#include "notation/views/score_sketch.hpp"

namespace oddnote::detect {

/// Scores that add nothing to another, in any key, tempo or order of parts. In each match `a` is the copy. It
/// is `equal` or `transposed` if the two hold the same, and an `excerpt` if `b` has more parts, words or
/// nuance.
std::vector<Match> find_score_repeats(std::span<const ScoreSketch* const> scores);

}  // namespace oddnote::detect
