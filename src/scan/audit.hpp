#pragma once

#include <vector>

#include "scan/learned.hpp"
#include "scan/survey.hpp"

namespace oddnote::scanning {

/// Judges the labels, and puts all findings into a report. `learned` gets an element for each part.
Report audit(const Survey& survey, const Options& options, std::vector<Learned>& learned);

}  // namespace oddnote::scanning
