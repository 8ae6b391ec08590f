// Byte sources that are no files.
#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "io/byte_source.hpp"

namespace oddnote::io {

class BytesInMemory final : public ByteSource {
 public:
  /// `bytes` must outlive it.
  explicit BytesInMemory(std::string_view bytes) : bytes_(bytes) {}
  explicit BytesInMemory(std::shared_ptr<const std::string> bytes)
      : bytes_(*bytes), owner_(std::move(bytes)) {}

  std::uint64_t size() const override { return bytes_.size(); }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    return offset < size() ? bytes_.copy(buffer.data(), buffer.size(), offset) : 0;
  }

 private:
  std::string_view bytes_;
  std::shared_ptr<const std::string> owner_;
};

/// A stretch of another source.
class Slice final : public ByteSource {
 public:
  Slice(std::shared_ptr<const ByteSource> whole, std::uint64_t begin, std::uint64_t size)
      : whole_(std::move(whole)), begin_(begin), size_(size) {}

  std::uint64_t size() const override { return size_; }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    if (offset >= size_) return 0;
    return whole_->read(begin_ + offset,
                        buffer.first(std::min<std::uint64_t>(buffer.size(), size_ - offset)));
  }

 private:
  std::shared_ptr<const ByteSource> whole_;
  std::uint64_t begin_;
  std::uint64_t size_;
};

}  // namespace oddnote::io
