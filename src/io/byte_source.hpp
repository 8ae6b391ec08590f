#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace oddnote::io {

/// Bytes that can be read at any offset: a file, a member of an archive or a cell of a table. Messages give
/// the cause alone, since the caller knows what it asked for.
class ByteSource {
 public:
  ByteSource() = default;
  virtual ~ByteSource() = default;
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;

  virtual std::uint64_t size() const = 0;
  /// Fills `buffer` from `offset` and returns the count, which is short only at the end. Throws `Error`.
  virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) const = 0;
};

/// All of the bytes. Throws `Error` if there are more than `limit`.
std::string read_all(const ByteSource& source, std::uint64_t limit);

}  // namespace oddnote::io
