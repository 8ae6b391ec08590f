#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "oddnote/dataset.hpp"

namespace oddnote::dataset {

/// The file that a manifest's cell names: as written if that exists, else trimmed and with `\` read as `/`.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view cell);

/// Files that lie among the items' own and that no item names. `folder` is the manifest's.
std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder);

}  // namespace oddnote::dataset
