#pragma once

#include <optional>
#include <string>

#include "oddnote/report.hpp"

namespace oddnote::review {

/// All parts of an item that is a score, with their notes in seconds, and the second at which each symbol of
/// its `melody` sounds. Any other item has no parts. Throws `Error`.
std::string score_json(const ItemResult& item, const std::optional<Sequence>& melody);

}  // namespace oddnote::review
