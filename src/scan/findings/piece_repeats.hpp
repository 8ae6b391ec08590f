#pragma once

#include <optional>

#include "scan/ties.hpp"

namespace oddnote::scanning {

/// The finding for a score, sheet or row of symbols that repeats `keeper`, unless that is to be expected.
std::optional<Finding> piece_repeat_finding(const Entry& copy, const Entry& keeper,
                                            const detect::Match& match);

}  // namespace oddnote::scanning
