#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/byte_source.hpp"

namespace oddnote::io {

/// 128 bits of XXH3.
struct Hash {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  bool operator==(const Hash&) const = default;
  bool operator<(const Hash& other) const { return high != other.high ? high < other.high : low < other.low; }
  std::string hex() const;
};

Hash hash_bytes(std::string_view bytes);

template <class Number>
Hash hash_values(std::span<const Number> values) {
  return hash_bytes({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

/// Equals `hash_bytes` of the file's content, read in blocks. Throws `Error`.
Hash hash_source(const ByteSource& file);

}  // namespace oddnote::io
