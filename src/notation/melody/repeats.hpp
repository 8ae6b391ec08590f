#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "notation/melody/staff.hpp"

namespace oddnote::notation {

/// The indices of the measures in the order that a player takes them: by the form, repeat signs, endings and
/// jumps. Throws `Error` if that makes the piece more than `kMaxExpansion` times as long.
std::vector<std::size_t> playing_order(std::span<const Measure> measures, const Form& form);

}  // namespace oddnote::notation
