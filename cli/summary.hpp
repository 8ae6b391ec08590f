#pragma once

#include <filesystem>
#include <string>

#include "oddnote/report.hpp"

namespace oddnote::cli {

/// What was read, the counts by kind, the worst findings, and where the report is.
std::string scan_summary(const Report& report, const std::filesystem::path& folder);

}  // namespace oddnote::cli
