#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <string>

#include "io/file_status.hpp"

namespace oddnote::review {

/// A word that changes whenever the file does.
inline std::string file_stamp(const std::filesystem::path& file) {
  const auto status = io::file_status(file);
  return status ? fmt::format("{:x}-{:x}-{:x}", status->inode, status->size, status->written.count())
                : "none";
}

}  // namespace oddnote::review
