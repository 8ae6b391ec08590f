// Hands recordings of versions to the detector of covers.
#pragma once

#include <memory>
#include <span>

#include "scan/ties.hpp"

namespace oddnote::detect {
class CoverSearch;
}

namespace oddnote::scanning {

/// Its recordings are numbered as the entries are. Null unless some are compared by their chroma.
using Covers = std::shared_ptr<const detect::CoverSearch>;

Covers search_covers(std::span<const Entry> entries, const Matches& repeats, const Options& options);

/// Adds the links between covers to `versions`, which stay in order of strength.
Matches with_cover_links(Matches versions, const Covers& covers);

/// Whether a match is between chroma tables that differ: the same chords do not make them copies.
bool joins_two_takes(std::span<const Entry> entries, const detect::Match& match);

}  // namespace oddnote::scanning
