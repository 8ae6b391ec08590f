#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::audio {

/// The frames on which beats fall, ascending, by Ellis's dynamic programming: strong onsets, at intervals
/// close to the period at which `onsets` best repeats. `onsets` holds one strength for each frame, and
/// `frame_rate` is in hertz. Beats run on through rests, so they cover the whole clip.
std::vector<std::size_t> track_beats(std::span<const float> onsets, double frame_rate);

}  // namespace oddnote::audio
