#pragma once

#include <span>

#include "notation/views/score_sketch.hpp"

namespace oddnote::detect {

/// How well `target` explains `query` once that is moved up by `shift` semitones (0 to 11): 0 for not at all,
/// and 1 if every frame has its equal.
///
/// The alignment runs at half to twice the speed. It may leave the target and come back anywhere for a fixed
/// price, so the two need not repeat their sections alike.
float explained_share(std::span<const ChromaFrame> query, std::span<const ChromaFrame> target, int shift);

}  // namespace oddnote::detect
