// What ties entries to each other: being copies, being versions of one piece, or having a group in common.
#pragma once

#include <span>
#include <vector>

#include "core/grouping.hpp"
#include "detect/repeats/repeats.hpp"
#include "scan/collection.hpp"

namespace oddnote::scanning {

using Matches = std::vector<detect::Match>;

/// Adds matches between places in `chosen` to `all`, as matches between entries.
void add_matches(Matches found, std::span<const std::size_t> chosen, Matches& all);

struct Groupings {
  Grouping repeats;
  Grouping families;            ///< versions and their repeats
  std::vector<Grouping> named;  ///< by the input: artist, album, speaker and so on
  Grouping cohorts;             ///< all of those together
};

Groupings group_entries(std::span<const Entry> entries, const Matches& repeats, const Matches& versions);

/// The same for all spellings of one of the item's groups; empty if it names nobody.
std::string group_key(const Item& item, const Membership& membership);

}  // namespace oddnote::scanning
