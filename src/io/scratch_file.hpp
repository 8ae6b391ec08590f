#pragma once

#include <cstdint>
#include <span>

#include "io/byte_source.hpp"

namespace oddnote::io {

/// A file without a name in the temporary folder, for what is too large for memory. It is gone when the
/// object or the process is. Throws `Error`.
class ScratchFile final : public ByteSource {
 public:
  ScratchFile();
  ~ScratchFile() override;

  void append(std::span<const char> bytes);
  /// Several threads may write at once. It leaves `size` as it is.
  void write(std::uint64_t offset, std::span<const char> bytes) const;
  std::uint64_t size() const override { return size_; }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const override;
  int descriptor() const { return descriptor_; }

 private:
  int descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace oddnote::io
