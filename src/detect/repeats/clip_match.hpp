#pragma once

#include <optional>
#include <span>

#include "detect/repeats/clip_alignment.hpp"
#include "detect/repeats/repeats.hpp"

namespace oddnote::detect {

/// From the first to the last second at which the clip is within 40 dB of its peak.
Span sounding_span(const Fingerprint& clip);

/// Whether all of the clip's sound lies in `overlap`, but for what a codec may trim.
bool is_inside(const Fingerprint& clip, Span overlap);

/// The `altered` match of two clips that line up in this way. Its items are not yet numbered.
Match aligned_match(const Fingerprint& a, const Fingerprint& b, const ClipAlignment& alignment);

/// Makes the match an excerpt or an overlap, unless each clip lies inside the other.
Match named_by_coverage(Match match, bool a_inside, bool b_inside);

/// Decides whether clips `a` and `b` hold one recording, and how much of each it fills. `seeds` are the
/// places to start from. An excerpt is the `a` of the result, whichever way round the clips are given. A
/// partial alignment gives a variant.
std::optional<Match> match_clips(std::span<const Fingerprint* const> clips, std::size_t a, std::size_t b,
                                 std::span<const WordSeed> seeds);

}  // namespace oddnote::detect
