#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace oddnote::io {

/// What tells one state of a file from the next, without reading it. Times count from 1970.
struct FileStatus {
  using Time =
      std::chrono::duration<std::uint64_t, std::nano>;  // unsigned, so that an absurd date only wraps

  std::uint64_t inode = 0;
  std::uint64_t size = 0;
  Time written{};  ///< which a program may set
  Time changed{};  ///< which only the system sets
};

/// Nothing unless `path` leads to a regular file.
std::optional<FileStatus> file_status(const std::filesystem::path& path);

}  // namespace oddnote::io
