// Judges the labels of a whole collection, and puts the result into words.
#pragma once

#include "scan/findings/findings.hpp"
#include "scan/learned.hpp"

namespace oddnote::scanning {

/// Adds to the report an item for each label of the parts' entries, and all else that concerns labels.
/// Returns a standing for each entry.
std::vector<Standing> audit_labels(const Survey& survey, const Options& options, Report& report,
                                   std::span<Learned> learned);

}  // namespace oddnote::scanning
