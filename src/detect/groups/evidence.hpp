// What a person is shown beside a flagged sequence.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/groups/ties.hpp"

namespace oddnote::detect {

/// The few closest items, at home or in a rival group.
std::vector<Neighbour> nearest_items(const Tie& own, std::span<const Tie> rivals);

/// The symbols of the stretch that the item's closest mates explain worst, if there is one and they are not
/// too long to say. Needs a mate.
std::optional<Span> unexplained_stretch(const Comparer& comparer, const Tie& own);

}  // namespace oddnote::detect
