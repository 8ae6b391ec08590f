// The steps from a collection's contents to its parts, in the order that `load_collection` takes them.
#pragma once

#include <span>

#include "scan/collection.hpp"

namespace oddnote::scanning {

/// Marks entries as accepted, dropped or relabelled, and reports the verdicts that no longer apply.
void apply_verdicts(std::span<const Verdict> verdicts, Contents& contents);

/// Reports damage and oddities, and takes out of label scoring the clips that they spoil.
void inspect_clips(Contents& contents);

/// The repeats among the entries. When there are uploads, audio is searched only for theirs.
std::vector<detect::Match> match_entries(const std::vector<Entry>& entries, const Options& options);

/// Marks the clusters of repeats, and numbers the cohorts: entries tied by a repeat or an artist.
void tie_cohorts(Collection& collection);

/// The artist's name apart from its spelling; empty if it names nobody, as "unknown" does.
std::string artist_key(const Item& item);

/// Moves the features of the entries that can be judged into a part for each medium.
std::vector<Part> make_parts(Contents& contents, const Options& options);

}  // namespace oddnote::scanning
