// Changes to a folder that several processes share, and that a kill may interrupt.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace oddnote::io {

/// Makes a folder if need be, and keeps every other `FolderLock` on it waiting while it lives.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

 private:
  int descriptor_;
};

struct NamedBytes {
  std::string_view name;
  std::string bytes;
};

/// Replaces several files of a folder at one stroke: at any moment, their names show all the old contents or
/// all the new. On a file system without links, each file is still replaced whole. Throws `Error`.
void replace_together(const std::filesystem::path& folder, std::span<const NamedBytes> files);

}  // namespace oddnote::io
