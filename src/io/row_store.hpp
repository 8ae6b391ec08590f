#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "io/scratch_file.hpp"

namespace oddnote::io {

/// Rows of numbers that come in any order. If they are many, they lie in a scratch file, as far as that takes
/// them. Several threads may write different rows, and then read.
class RowStore {
 public:
  static constexpr std::size_t kMostBytesInMemory = 16 << 20;

  RowStore(std::size_t rows, std::size_t columns, std::size_t most_bytes_in_memory = kMostBytesInMemory);

  void write(std::size_t row, std::vector<float> values);
  /// A row that was never written has zeros.
  void read(std::size_t row, std::span<float> out) const;

 private:
  std::vector<std::vector<float>> in_memory_;
  std::unique_ptr<ScratchFile> file_;
};

}  // namespace oddnote::io
