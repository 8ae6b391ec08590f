// Keeps what oddnote writes off what it read.
#pragma once

#include <filesystem>

#include "oddnote/export.hpp"

namespace oddnote::report {

/// Whether `file` is one of the source's tables or other files, under whatever name.
bool was_read(const Source& source, const std::filesystem::path& file);

/// Throws `Error` if a report in `folder` would replace one of those.
void refuse_report_folder(const Source& source, const std::filesystem::path& folder);

/// Throws `Error` if `file` is anything that the scan or the export read, or part of a report.
void refuse_export_target(const Report& report, const ExportOptions& options,
                          const std::filesystem::path& file);

/// Throws `Error` if the name of an export promises another format than its `bytes` have.
void refuse_false_name(const std::filesystem::path& file, std::string_view bytes);

}  // namespace oddnote::report
