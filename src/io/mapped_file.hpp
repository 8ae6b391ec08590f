#pragma once

#include <filesystem>
#include <string_view>

#include "io/scratch_file.hpp"

namespace oddnote::io {

/// A regular file, mapped into memory for reading. It may be replaced meanwhile, but not written in place.
class MappedFile {
 public:
  /// Throws `Error`, also for an empty file.
  explicit MappedFile(const std::filesystem::path& path);
  explicit MappedFile(const ScratchFile& file);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  std::string_view bytes() const { return bytes_; }

 private:
  void map(int descriptor, std::size_t size);

  std::string_view bytes_;
};

}  // namespace oddnote::io
