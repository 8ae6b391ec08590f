#pragma once

#include <span>

#include "oddnote/matrix.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote::audio {

/// Names each row of chroma (12 columns from C, on any scale) as the major or minor chord whose
/// Krumhansl-Kessler profile correlates best with it. A change must gain enough to pay a small cost, so
/// passing notes and the frame rate matter little. Flat rows, such as silence, continue the chord before.
///
/// `seconds` holds the start of each row, ascending, and gives the result its places and durations. If it is
/// empty, each row counts as a beat. Throws `Error` for another shape or a value that is not finite.
Sequence chords_from_chroma(const Matrix& frames_by_12, std::span<const float> seconds);

}  // namespace oddnote::audio
