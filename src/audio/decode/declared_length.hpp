#pragma once

#include "audio/decode/container.hpp"

namespace oddnote::audio {

/// The seconds of sound that a header promises, or 0 if none makes a promise that a whole file would keep.
/// Where it promises bytes, the `decoded` seconds give their worth.
double declared_seconds(const Container& container, double decoded);

}  // namespace oddnote::audio
