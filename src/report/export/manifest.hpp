// The tables that an export writes anew.
#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "io/table.hpp"
#include "report/export/decisions.hpp"

namespace oddnote::report {

/// The kept items, with paths that start from `folder`.
std::string new_manifest(std::span<const Decision> decisions, const Source& source,
                         const std::filesystem::path& folder, char delimiter);

std::string exclusion_list(std::span<const Exclusion> exclusions, char delimiter);

/// The same cells under another delimiter.
std::string converted(const io::Table& table, char delimiter);

}  // namespace oddnote::report
