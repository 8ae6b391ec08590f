#pragma once

#include <filesystem>

namespace oddnote::cli {

/// Throws `Error` unless `--out` could be made and written to: hours of work must not end there.
void require_writable(const std::filesystem::path& folder);

/// The `report.json` that the user means by a report's folder, or by a file of it. Throws `Error` if there is
/// none.
std::filesystem::path report_file(const std::filesystem::path& named);

}  // namespace oddnote::cli
