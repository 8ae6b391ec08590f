#include "io/row_store.hpp"

#include <algorithm>
#include <utility>

#include "oddnote/error.hpp"

namespace oddnote::io {

RowStore::RowStore(std::size_t rows, std::size_t columns, std::size_t most_bytes_in_memory)
    : in_memory_(rows) {
  if (rows * columns * sizeof(float) <= most_bytes_in_memory) return;
  try {
    file_ = std::make_unique<ScratchFile>();
  } catch (const Error&) {
    return;  // all rows stay in memory
  }
}

void RowStore::write(std::size_t row, std::vector<float> values) {
  const std::size_t width = values.size() * sizeof(float);
  try {
    if (file_) return file_->write(row * width, {reinterpret_cast<const char*>(values.data()), width});
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the disk is full, so the row stays in memory
  }
  values.shrink_to_fit();
  in_memory_.at(row) = std::move(values);
}

void RowStore::read(std::size_t row, std::span<float> out) const {
  if (!in_memory_[row].empty()) {
    std::ranges::copy(in_memory_[row], out.begin());
    return;
  }
  const std::span bytes(reinterpret_cast<char*>(out.data()), out.size_bytes());
  const std::size_t filled = file_ ? file_->read(row * bytes.size(), bytes) : 0;
  std::ranges::fill(bytes.subspan(filled), 0);
}

}  // namespace oddnote::io
