#include "linalg/algebra.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "dsp/kernels.hpp"
#include "linalg/kernels.hpp"
#include "linalg/memory.hpp"

namespace oddnote::linalg {
namespace {

constexpr std::size_t kBandHeight = 8 * kStripHeight;  // rows that stay in cache while the panels pass
constexpr std::size_t kTileHeight = 4 * kBandHeight;
constexpr std::size_t kScatterShares = 16;  // partial sums; fixed, so that rounding ignores the thread count
constexpr float kSmallestPivot = 1e-6F;     // rounding must not make a pivot negative

std::size_t runs_of(std::size_t count, std::size_t length) { return (count + length - 1) / length; }

Matrix block_of(const Matrix& a, std::size_t top, std::size_t left, std::size_t rows, std::size_t columns) {
  Matrix block(rows, columns);
  for (std::size_t r = 0; r < rows; ++r) {
    std::ranges::copy(a.row(top + r).subspan(left, columns), block.row(r).begin());
  }
  return block;
}

void add_block(Matrix& a, std::size_t top, std::size_t left, const Matrix& block, float scale) {
  for (std::size_t r = 0; r < block.rows; ++r) {
    add_scaled(a.row(top + r).subspan(left, block.columns), block.row(r), scale);
  }
}

// Fills the strip of `out` whose corner is at `top` and `left`, which may reach past its edges.
void fill_strip(std::span<const float* const> a, const float* panel, std::size_t depth, std::size_t top,
                std::size_t left, Matrix& out) {
  const std::size_t height = std::min(kStripHeight, a.size());
  const std::size_t width = std::min(kPanelWidth, out.columns - left);
  std::array<std::array<float, kPanelWidth>, kStripHeight> spare;
  std::array<const float*, kStripHeight> rows;
  std::array<float*, kStripHeight> sums;
  for (std::size_t r = 0; r < kStripHeight; ++r) {
    rows[r] = a[std::min(r, height - 1)];
    sums[r] = r < height && width == kPanelWidth ? &out(top + r, left) : spare[r].data();
  }
  multiply_strip(rows, height, panel, depth, sums);
  if (width == kPanelWidth) return;
  for (std::size_t r = 0; r < height; ++r) std::copy_n(sums[r], width, &out(top + r, left));
}

}  // namespace

PackedMatrix::PackedMatrix(const Matrix& b, Shape shape)
    : shape_(shape),
      depth_(b.columns),
      panels_(runs_of(b.rows, kPanelWidth) * kPanelWidth * depth_),
      squares_(b.rows) {
  for (std::size_t r = 0; r < b.rows; ++r) {
    float* column = panels_.data() + r / kPanelWidth * kPanelWidth * depth_ + r % kPanelWidth;
    for (std::size_t k = 0; k < depth_; ++k) column[k * kPanelWidth] = b(r, k);
    squares_[r] = dsp::dot(b.row(r), b.row(r));
  }
}

void PackedMatrix::multiply_band(std::span<const float* const> rows, std::size_t top, bool lower_half,
                                 Matrix& out) const {
  for (std::size_t left = 0; left < out.columns; left += kPanelWidth) {
    const std::size_t depth = shape_ == Shape::full ? depth_ : std::min(depth_, left + kPanelWidth);
    for (std::size_t r = 0; r < rows.size(); r += kStripHeight) {
      if (lower_half && top + r + kStripHeight <= left) continue;
      fill_strip(rows.subspan(r), panels_.data() + left * depth_, depth, top + r, left, out);
    }
  }
}

Matrix PackedMatrix::multiply(const Matrix& a, bool lower_half) const {
  assert(a.columns == depth_);
  Matrix out = zero_matrix(a.rows, squares_.size());
  parallel_for(runs_of(a.rows, kBandHeight), [&](std::size_t band) {
    const std::size_t top = band * kBandHeight;
    const std::size_t height = std::min(kBandHeight, a.rows - top);
    std::array<const float*, kBandHeight> rows;
    for (std::size_t r = 0; r < height; ++r) rows[r] = a.row(top + r).data();
    multiply_band(std::span(rows).first(height), top, lower_half, out);
  });
  return out;
}

Matrix PackedMatrix::times_in_place(Matrix a) const {
  assert(squares_.size() == depth_);
  for_tiles(a.rows, [&](std::size_t begin, std::size_t end) {
    std::ranges::copy(times(block_of(a, begin, 0, end - begin, a.columns)).values, a.row(begin).begin());
  });
  return a;
}

void PackedMatrix::finish_distances(float square, std::span<float> products) const {
  for (std::size_t c = 0; c < products.size(); ++c)
    products[c] = std::abs(square + squares_[c] - 2 * products[c]);
}

Matrix PackedMatrix::distances(const Matrix& a) const {
  Matrix out = times(a);
  for (std::size_t r = 0; r < a.rows; ++r) finish_distances(dsp::dot(a.row(r), a.row(r)), out.row(r));
  return out;
}

void PackedMatrix::distances(std::span<const float* const> rows, std::span<const float> squares,
                             Matrix& out) const {
  out.rows = rows.size();
  out.columns = squares_.size();
  out.values.resize(out.rows * out.columns);
  multiply_band(rows, 0, false, out);
  for (std::size_t r = 0; r < out.rows; ++r) finish_distances(squares[r], out.row(r));
}

Matrix gram(const Matrix& a) {
  Matrix out = PackedMatrix(a).multiply(a, true);
  for (std::size_t r = 0; r < out.rows; ++r) {
    for (std::size_t c = r + 1; c < out.columns; ++c) out(r, c) = out(c, r);
  }
  return out;
}

Matrix transposed(const Matrix& a) {
  Matrix out(a.columns, a.rows);
  for (std::size_t top = 0; top < a.rows; top += kPanelWidth) {
    const std::size_t end = std::min(a.rows, top + kPanelWidth);
    for (std::size_t c = 0; c < a.columns; ++c) {
      for (std::size_t r = top; r < end; ++r) out(c, r) = a(r, c);
    }
  }
  return out;
}

Matrix gather(const Matrix& a, std::span<const std::size_t> rows) {
  Matrix out = reserved_matrix(rows.size(), a.columns);  // spares filling it with zeros first
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kPrefetchRows < rows.size()) prefetch(a.row(rows[i + kPrefetchRows]));
    out.values.insert(out.values.end(), a.row(rows[i]).begin(), a.row(rows[i]).end());
  }
  return out;
}

// Cholesky's method by halves, so that nearly all the work is in large products.
Matrix inverse_root(const Matrix& a) {
  Matrix root(a.rows, a.rows);
  if (a.rows == 1) root(0, 0) = 1 / std::sqrt(std::max(a(0, 0), kSmallestPivot));
  if (a.rows <= 1) return root;
  const std::size_t head = a.rows / 2;
  const std::size_t tail = a.rows - head;
  const Matrix first = inverse_root(block_of(a, 0, 0, head, head));
  const Matrix link =
      PackedMatrix(first, PackedMatrix::Shape::lower_triangle).times(block_of(a, head, 0, tail, head));
  Matrix rest = block_of(a, head, head, tail, tail);
  add_block(rest, 0, 0, gram(link), -1);
  const Matrix second = inverse_root(rest);
  const Matrix corner = PackedMatrix(second, PackedMatrix::Shape::lower_triangle)
                            .times(PackedMatrix(link).times(transposed(first)));
  add_block(root, 0, 0, first, 1);
  add_block(root, head, 0, transposed(corner), -1);
  add_block(root, head, head, second, 1);
  return root;
}

void add_to_diagonal(Matrix& a, float value) {
  for (std::size_t r = 0; r < a.rows; ++r) a(r, r) += value;
}

void add_scaled(std::span<float> to, std::span<const float> from, float scale) {
  assert(to.size() == from.size());
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += scale * from[i];
}

std::vector<float> row_sums(const Matrix& a) {
  std::vector<float> sums(a.rows);
  for (std::size_t r = 0; r < a.rows; ++r) sums[r] = std::accumulate(a.row(r).begin(), a.row(r).end(), 0.0F);
  return sums;
}

std::vector<float> mean_of_rows(const Matrix& points, std::span<const std::size_t> rows) {
  std::vector<float> mean(points.columns);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i + kPrefetchRows < rows.size()) prefetch(points.row(rows[i + kPrefetchRows]));
    add_scaled(mean, points.row(rows[i]), 1.0F / rows.size());
  }
  return mean;
}

Indices picked(std::span<const std::size_t> values, std::span<const std::size_t> places) {
  Indices some(places.size());
  std::ranges::transform(places, some.begin(), [&](std::size_t place) { return values[place]; });
  return some;
}

Indices all_below(std::size_t count) {
  Indices all(count);
  std::iota(all.begin(), all.end(), std::size_t{0});
  return all;
}

void for_tiles(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body) {
  parallel_for(runs_of(count, kTileHeight),
               [&](std::size_t t) { body(t * kTileHeight, std::min(count, (t + 1) * kTileHeight)); });
}

Matrix scatter(std::size_t count, const std::function<Matrix(std::size_t, std::size_t)>& tile) {
  assert(count > 0);
  const auto absorb = [](Matrix& sum, Matrix part) {
    if (sum.rows == 0) {
      sum = std::move(part);
    } else {
      add_scaled(sum.values, part.values, 1);
    }
  };
  std::vector<Matrix> shares(std::min(kScatterShares, runs_of(count, kTileHeight)));
  parallel_for(shares.size(), [&](std::size_t s) {
    for (std::size_t begin = s * kTileHeight; begin < count; begin += shares.size() * kTileHeight) {
      check_cancelled();
      absorb(shares[s], gram(transposed(tile(begin, std::min(count, begin + kTileHeight)))));
    }
  });
  Matrix sum;
  for (Matrix& share : shares) absorb(sum, std::move(share));
  return sum;
}

}  // namespace oddnote::linalg
