// report.json, the stored form of a report. `read_report` is its way back.
#pragma once

#include <span>
#include <string>

#include "oddnote/oddnote.hpp"

namespace oddnote::report {

inline constexpr int kReportFormat = 2;

std::string report_json(const Report& report);

/// The results of `check`, with items and findings as in report.json.
std::string checked_json(std::span<const Checked> results);

std::string rules_json(std::span<const Rule* const> rules);

}  // namespace oddnote::report
