#pragma once

#include <archive.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "io/byte_source.hpp"

namespace oddnote::io {

/// libarchive's pass over a stream, from start to end. It runs no other program. All of it throws `Error`.
class Unpacker {
 public:
  enum class Format : std::uint8_t { tar, zip, compressed };
  /// Fills a buffer with the next bytes, and returns their count; 0 at the end.
  using Pull = std::function<std::size_t(std::span<char>)>;

  Unpacker(Format format, Pull pull);
  /// Passes over the bytes that it does not need. `source` must outlive it.
  Unpacker(Format format, const ByteSource& source);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;

  /// Null after the last. Its names are the archive's own bytes, whatever the locale.
  archive_entry* next_entry();
  /// Where in the stream the entry's bytes begin.
  std::uint64_t position() const;
  /// The entry's next bytes.
  std::size_t read(std::span<char> buffer);

 private:
  void start(Format format);
  [[noreturn]] void fail() const;
  static la_ssize_t pull_bytes(archive*, void* self, const void** bytes);
  static la_int64_t skip_bytes(archive*, void* self, la_int64_t count);

  Pull pull_;
  const ByteSource* source_ = nullptr;
  std::uint64_t offset_ = 0;  ///< in `source_`
  std::vector<char> buffer_;
  std::exception_ptr thrown_;
  std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
};

}  // namespace oddnote::io
