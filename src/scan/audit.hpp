#pragma once

#include "scan/collection.hpp"

namespace oddnote::scanning {

/// Judges every part of a collection and words all that was found. Leaves `Report::labels` empty unless
/// asked.
Report audit(const Collection& collection, const Options& options, bool describe_labels);

}  // namespace oddnote::scanning
