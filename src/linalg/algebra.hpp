// Dense algebra on one product kernel. Every result is the same at any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "linalg/kernels.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::linalg {

using Indices = std::vector<std::size_t>;

/// The right-hand side B of products A B', laid out for the kernel.
class PackedMatrix {
 public:
  enum class Shape : std::uint8_t { full, lower_triangle };

  PackedMatrix() = default;
  explicit PackedMatrix(const Matrix& b, Shape shape = Shape::full);

  /// A B': the dot product of each row of `a` with each row of B.
  Matrix times(const Matrix& a) const { return multiply(a, false); }
  /// The same for a square B, in the memory of `a`.
  Matrix times_in_place(Matrix a) const;
  /// The squared distance from each row of `a` to each row of B.
  Matrix distances(const Matrix& a) const;
  /// The same for a few rows that lie anywhere, given their squared lengths. It reuses the memory of `out`.
  void distances(std::span<const float* const> rows, std::span<const float> squares, Matrix& out) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(shape_, depth_, panels_, squares_);
  }

 private:
  friend Matrix gram(const Matrix& a);
  Matrix multiply(const Matrix& a, bool lower_half) const;
  void multiply_band(std::span<const float* const> rows, std::size_t top, bool lower_half, Matrix& out) const;
  void finish_distances(float square, std::span<float> products) const;

  Shape shape_ = Shape::full;
  std::size_t depth_ = 0;
  std::vector<float> panels_;
  std::vector<float> squares_;  ///< of the rows of B
};

/// A A'.
Matrix gram(const Matrix& a);
Matrix transposed(const Matrix& a);
Matrix gather(const Matrix& a, std::span<const std::size_t> rows);
/// The lower triangle R with R A R' = I, for a positive definite A. So R' R is the inverse of A.
Matrix inverse_root(const Matrix& a);

void add_to_diagonal(Matrix& a, float value);
/// to += scale * from.
void add_scaled(std::span<float> to, std::span<const float> from, float scale);
std::vector<float> row_sums(const Matrix& a);
std::vector<float> mean_of_rows(const Matrix& points, std::span<const std::size_t> rows);

/// `values` at those `places`.
Indices picked(std::span<const std::size_t> values, std::span<const std::size_t> places);
/// 0, 1, ... up to `count` - 1.
Indices all_below(std::size_t count);
/// Calls `body(begin, end)` in parallel on runs of a fixed length that cover 0 to `count`.
void for_tiles(std::size_t count, const std::function<void(std::size_t, std::size_t)>& body);
/// T' T, where T stacks `tile(begin, end)` over such runs without ever holding them all.
Matrix scatter(std::size_t count, const std::function<Matrix(std::size_t, std::size_t)>& tile);

}  // namespace oddnote::linalg
