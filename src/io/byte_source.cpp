#include "io/byte_source.hpp"

#include <fmt/format.h>

#include "oddnote/error.hpp"

namespace oddnote::io {

std::string read_all(const ByteSource& source, std::uint64_t limit) {
  if (source.size() > limit)
    throw Error(fmt::format("it has {} bytes, over the limit of {} MiB", source.size(), limit >> 20));
  std::string bytes(source.size(), '\0');
  bytes.resize(source.read(0, bytes));
  return bytes;
}

}  // namespace oddnote::io
