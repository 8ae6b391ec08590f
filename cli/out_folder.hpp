#pragma once

#include <filesystem>

namespace oddnote::cli {

/// Throws `Error` unless `--out` could be made and written to: hours of work must not end there.
void require_writable(const std::filesystem::path& folder);

}  // namespace oddnote::cli
