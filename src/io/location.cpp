#include "io/location.hpp"

#include "io/file.hpp"

namespace oddnote::io {
namespace {

class BytesInMemory final : public ByteSource {
 public:
  explicit BytesInMemory(std::shared_ptr<const std::string> bytes) : bytes_(std::move(bytes)) {}

  std::uint64_t size() const override { return bytes_->size(); }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) const override {
    return offset < size() ? bytes_->copy(buffer.data(), buffer.size(), offset) : 0;
  }

 private:
  std::shared_ptr<const std::string> bytes_;
};

}  // namespace

std::unique_ptr<ByteSource> open(const Location& location) {
  if (location.within.bytes) return std::make_unique<BytesInMemory>(location.within.bytes);
  return std::make_unique<InputFile>(location.file);
}

}  // namespace oddnote::io
