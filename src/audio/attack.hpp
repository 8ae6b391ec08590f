#pragma once

#include <span>

#include "core/fingerprint.hpp"

namespace oddnote::audio {

/// The attack of a whole clip, given as mono samples at `kRate`. Empty if the clip is silent.
Attack take_attack(std::span<const float> clip);

}  // namespace oddnote::audio
