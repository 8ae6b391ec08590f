#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace oddnote::dataset {

struct Walk {
  std::vector<std::string> files;   ///< paths below the root, sorted; links that lead nowhere are among them
  std::size_t skipped = 0;          ///< hidden files, READMEs, reports of oddnote, links that loop
  std::vector<std::string> closed;  ///< folders that could not be listed, each with the cause
};

/// Lists the files down to `depth` levels below `root`, following links but entering no folder twice.
Walk walk(const std::filesystem::path& root, std::size_t depth = std::numeric_limits<std::size_t>::max());

/// Whether `path` is `folder` or lies below it, going by their names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace oddnote::dataset
