#include "core/feature_rows.hpp"

#include <algorithm>
#include <utility>

namespace oddnote {

FeatureRows::FeatureRows(Matrix matrix) : rows(matrix.rows), columns(matrix.columns) {
  read_ = std::make_shared<const Read>([all = std::move(matrix)](std::size_t row, std::span<float> out) {
    std::ranges::copy(all.row(row), out.begin());
  });
}

FeatureRows::FeatureRows(std::size_t row_count, std::size_t column_count, Read read)
    : rows(row_count), columns(column_count), read_(std::make_shared<const Read>(std::move(read))) {}

std::vector<float> FeatureRows::row(std::size_t row) const {
  std::vector<float> values(columns);
  read(row, values);
  return values;
}

Matrix FeatureRows::gather(std::span<const std::size_t> some) const {
  Matrix out(some.size(), columns);
  for (std::size_t r = 0; r < out.rows; ++r) read(some[r], out.row(r));
  return out;
}

Matrix FeatureRows::tile(std::size_t begin, std::size_t end) const {
  Matrix out(end - begin, columns);
  for (std::size_t r = 0; r < out.rows; ++r) read(begin + r, out.row(r));
  return out;
}

FeatureRows FeatureRows::with_rows(std::vector<std::size_t> some) const {
  const std::size_t count = some.size();
  return {count, columns, [all = *this, some = std::move(some)](std::size_t row, std::span<float> out) {
            all.read(some[row], out);
          }};
}

FeatureRows FeatureRows::with_columns(std::vector<std::size_t> some) const {
  const std::size_t count = some.size();
  if (count == columns && std::ranges::is_sorted(some)) return *this;
  return {rows, count, [all = *this, some = std::move(some)](std::size_t row, std::span<float> out) {
            const std::vector<float> whole = all.row(row);
            std::ranges::transform(some, out.begin(), [&](std::size_t column) { return whole[column]; });
          }};
}

FeatureRows FeatureRows::followed_by(std::vector<float> last) const {
  return {rows + 1, columns, [before = *this, last = std::move(last)](std::size_t row, std::span<float> out) {
            if (row < before.rows) return before.read(row, out);
            std::ranges::copy(last, out.begin());
          }};
}

}  // namespace oddnote
