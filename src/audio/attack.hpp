#pragma once

#include <cstddef>
#include <span>

#include "core/fingerprint.hpp"

namespace oddnote::audio {

/// The attack of a brief `sound`, given as mono samples at `kRate`, which begins at sample `offset` of a clip
/// of `clip_samples`. Empty if it is silent.
Attack take_attack(std::span<const float> sound, std::size_t offset, std::size_t clip_samples);

}  // namespace oddnote::audio
