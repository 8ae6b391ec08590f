#pragma once

#include "oddnote/report.hpp"
#include "scan/survey.hpp"

namespace oddnote::scanning {

/// Fills in `ItemResult::storage` for the recordings that the report's findings and proofs name as copies.
void add_storage(const Survey& survey, const Options& options, Report& report);

}  // namespace oddnote::scanning
