#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "oddnote/matrix.hpp"

namespace oddnote {

/// A row of numbers for each item, read one at a time, so that they may lie in a file or be a part of other
/// rows. They never change, and copies share them. Any number of threads may read.
class FeatureRows {
 public:
  using Read = std::function<void(std::size_t row, std::span<float> out)>;

  FeatureRows() = default;
  FeatureRows(Matrix matrix);
  FeatureRows(std::size_t row_count, std::size_t column_count, Read read);

  void read(std::size_t row, std::span<float> out) const { (*read_)(row, out); }
  std::vector<float> row(std::size_t row) const;
  Matrix gather(std::span<const std::size_t> some) const;
  /// The rows from `begin` up to `end`.
  Matrix tile(std::size_t begin, std::size_t end) const;

  /// None of these copies the numbers that are there.
  FeatureRows with_rows(std::vector<std::size_t> some) const;
  FeatureRows with_columns(std::vector<std::size_t> some) const;
  FeatureRows followed_by(std::vector<float> last) const;

  std::size_t rows = 0;
  std::size_t columns = 0;

 private:
  std::shared_ptr<const Read> read_;
};

}  // namespace oddnote
