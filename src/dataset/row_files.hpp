// Finds the files that the rows of a table name.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "dataset/file_index.hpp"
#include "dataset/schema.hpp"

namespace oddnote::dataset {

/// How the fault of a row begins whose name fits several files.
inline constexpr std::string_view kSeveralFiles = "its name fits several files";

/// Where a table lies, and where its files may.
struct TablePlace {
  std::filesystem::path file;        ///< absolute; empty for a table in memory
  std::filesystem::path folder;      ///< absolute; it may lie in an archive
  const FileIndex* index = nullptr;  ///< the collection's files, if those are known; else they are looked for
};

struct RowFiles {
  Column column;                ///< none under a template
  std::vector<Location> files;  ///< for each row; one that was not found is where its name leads
  std::vector<std::string> faults;
  std::size_t found = 0;
  std::filesystem::path top;                   ///< the folder that they were looked for in
  std::unordered_set<std::string> also_named;  ///< the paths in its other columns of files
};

/// The files, by the column that names most of them; nothing if none is found. With `nearby`, they are also
/// looked for by name or id below the table's folder, and beside it if that holds no music. Throws `Error` if
/// many names fit several files.
std::optional<RowFiles> find_row_files(const io::Table& table, const TablePlace& place, bool nearby,
                                       const TableOptions& options, const Formats& formats);

/// The file that a cell names: as written if that exists, else trimmed and with `\` read as `/`.
std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view cell);

/// Files below `folder` that lie among the items' own and that no item names.
std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder);

}  // namespace oddnote::dataset
