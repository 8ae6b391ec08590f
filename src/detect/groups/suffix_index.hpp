#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "detect/groups/encoding.hpp"
#include "detect/groups/membership.hpp"

namespace oddnote::detect {

/// For each item, up to `counts[item]` items of other labels (any, if none has a label) that share the most
/// passages with it, best first.
///
/// The passages that start at every position are sorted, as in a suffix array, and each votes for those
/// beside it. A passage so meets its longest matches however large the collection is, at a fixed cost.
std::vector<std::vector<std::uint32_t>> passage_neighbours(std::span<const Encoding> encodings,
                                                           const Membership& membership,
                                                           std::span<const std::size_t> counts);

}  // namespace oddnote::detect
