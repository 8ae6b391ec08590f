#include "detect/repeats/row_neighbours.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kRowTrees = 6;
constexpr std::size_t kLeafRows = 64;
constexpr std::size_t kDimensionQueries = 100;
constexpr std::size_t kDimensionRows = 2000;
constexpr std::size_t kDimensionRank = 20;

class RowDistance {
 public:
  explicit RowDistance(const Matrix& points) : points_(points), difference_(points.columns) {}

  /// Subtracts first: expanding the square would lose the small distances that matter here.
  std::span<const float> difference(std::size_t a, std::size_t b) {
    std::ranges::transform(points_.row(a), points_.row(b), difference_.begin(), std::minus{});
    return difference_;
  }

  float operator()(std::size_t a, std::size_t b) {
    const std::span<const float> between = difference(a, b);
    return std::sqrt(dsp::dot(between, between));
  }

 private:
  const Matrix& points_;
  std::vector<float> difference_;
};

void offer_neighbour(RowSurroundings& around, RowSurroundings::Near near) {
  auto& nearest = around.nearest;
  if (nearest.size() == RowSurroundings::kNearest && near >= nearest.back()) return;
  const auto place = std::ranges::lower_bound(nearest, near);
  if (place != nearest.end() && *place == near) return;
  const auto rank = place - nearest.begin();
  if (nearest.size() == RowSurroundings::kNearest) nearest.pop_back();
  nearest.insert(nearest.begin() + rank, near);
}

/// Halves `rows` along the line through two of them until they are few, then compares all of those.
void survey_branch(const Matrix& points, std::span<std::size_t> rows, Random random,
                   std::vector<RowSurroundings>& result) {
  RowDistance distance(points);
  if (rows.size() <= kLeafRows) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const float between = distance(rows[i], rows[j]);
        offer_neighbour(result[rows[i]], {between, rows[j]});
        offer_neighbour(result[rows[j]], {between, rows[i]});
      }
    }
    return;
  }
  const std::vector<std::size_t> ends = random.sample(rows.size(), 2);
  const std::span<const float> direction = distance.difference(rows[ends[0]], rows[ends[1]]);
  std::vector<RowSurroundings::Near> along;
  along.reserve(rows.size());
  for (const std::size_t row : rows) along.emplace_back(dsp::dot(points.row(row), direction), row);
  std::ranges::sort(along);
  std::ranges::transform(along, rows.begin(), &RowSurroundings::Near::second);
  const std::size_t half = rows.size() / 2;
  const std::uint64_t seed = random.next();
  parallel_for(2, [&](std::size_t side) {
    survey_branch(points, side == 0 ? rows.first(half) : rows.subspan(half), Random(seed, side), result);
  });
}

}  // namespace

std::vector<RowSurroundings> survey_rows(const Matrix& points) {
  std::vector<RowSurroundings> result(points.rows);
  std::vector<std::size_t> rows(points.rows);
  std::iota(rows.begin(), rows.end(), 0);
  for (std::size_t tree = 0; tree < kRowTrees; ++tree) survey_branch(points, rows, Random(tree), result);
  return result;
}

double intrinsic_dimension(const Matrix& points) {
  Random random(0);
  const std::vector<std::size_t> rows = random.sample(points.rows, kDimensionRows);
  // The very nearest are left out, since they may be the copies that are sought.
  const std::size_t far = std::min(kDimensionRank, rows.size() - 1);
  const std::size_t near = (far + 3) / 4;
  RowDistance distance(points);
  std::vector<double> growth;
  std::vector<float> distances(rows.size());
  for (const std::size_t query : random.sample(rows.size(), kDimensionQueries)) {
    std::ranges::transform(rows, distances.begin(),
                           [&](std::size_t row) { return distance(rows[query], row); });
    std::ranges::sort(distances);
    growth.push_back(std::log((distances[far] + 1e-30) / (distances[near] + 1e-30)));
  }
  std::ranges::sort(growth);
  const double dimension =
      std::log(static_cast<double>(far) / static_cast<double>(near)) / growth[growth.size() / 2];
  return std::min(dimension, static_cast<double>(points.columns));
}

}  // namespace oddnote::detect
