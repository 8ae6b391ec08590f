#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>
#include <vector>

#include "io/table.hpp"
#include "oddnote/dataset.hpp"

namespace oddnote::dataset {

/// The file that a manifest's cell names: as written if that exists, else trimmed and with `\` read as `/`.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view cell);

/// Gives each item the file that its row names. Paths start from `root`, or from `folder` if that is empty;
/// a bare name is also looked for in the sub-folders of `root`. Returns how many of the files exist.
std::size_t resolve_files(const io::Table& table, std::size_t column, const std::filesystem::path& folder,
                          const std::filesystem::path& root, std::vector<Item>& items);

/// Throws `Error` if rows name different stretches of one file, which would all be taken for the whole of it.
void refuse_segments(const io::Table& table, const std::vector<Item>& items);

/// Files that lie among the items' own and that no item names. `folder` is the manifest's.
std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder);

}  // namespace oddnote::dataset
