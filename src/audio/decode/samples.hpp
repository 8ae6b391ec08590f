#pragma once

#include "audio/decode/block.hpp"

struct AVFrame;

namespace oddnote::audio {

/// Converts the samples of `frame` from `first` on into `block`, as many as fit, and returns how many that
/// is.
int append_samples(const AVFrame& frame, int first, Block& block);

}  // namespace oddnote::audio
