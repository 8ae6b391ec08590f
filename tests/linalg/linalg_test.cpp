// Each kernel against a plain reference.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "linalg/nearest.hpp"
#include "linalg/sorted_values.hpp"
#include "linalg/ward.hpp"
#include "support/noise_matrix.hpp"

namespace oddnote::linalg {
namespace {

Matrix plain_product(const Matrix& a, const Matrix& b) {
  Matrix out(a.rows, b.rows);
  for (std::size_t r = 0; r < a.rows; ++r) {
    for (std::size_t c = 0; c < b.rows; ++c) {
      for (std::size_t k = 0; k < a.columns; ++k) out(r, c) += a(r, k) * b(c, k);
    }
  }
  return out;
}

double plain_distance(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

auto close_to(const Matrix& matrix) { return testing::Pointwise(testing::FloatNear(1e-3F), matrix.values); }

TEST(Algebra, ProductsEqualThePlainLoopAtEveryEdgeOfATile) {
  for (const std::size_t rows : {1, 5, 6, 7, 11, 12, 13, 19, 97}) {
    for (const std::size_t columns : {1, 15, 16, 17, 33}) {
      const Matrix a = noise_matrix(rows, 9);
      const Matrix b = noise_matrix(columns, 9);
      EXPECT_THAT(PackedMatrix(b).times(a).values, close_to(plain_product(a, b)));
      EXPECT_THAT(gram(a).values, close_to(plain_product(a, a)));
    }
  }
}

TEST(Algebra, AProductInPlaceEqualsThePlainLoop) {
  const Matrix square = noise_matrix(33, 33);
  Matrix rows = noise_matrix(700, 33);
  const Matrix expected = plain_product(rows, square);
  rows = PackedMatrix(square).times_in_place(std::move(rows));
  EXPECT_THAT(rows.values, close_to(expected));
}

TEST(SortedValues, FindsWhatABinarySearchFindsAtEveryDepthAndAmongEquals) {
  for (const std::size_t count : {1, 2, 15, 16, 17, 255, 256, 257, 5000}) {
    std::vector<float> values = noise_matrix(1, count).values;
    for (float& value : values) value = std::round(50 * value);
    std::ranges::sort(values);
    std::vector<float> queries = {-1e30F, 1e30F};
    for (const float value : values) queries.insert(queries.end(), {value - 0.5F, value, value + 0.5F});
    std::vector<std::uint32_t> places(queries.size()), expected(queries.size());
    SortedValues(values).find(queries, places);
    std::ranges::transform(queries, expected.begin(), [&](float query) {
      return std::max<std::ptrdiff_t>(std::ranges::upper_bound(values, query) - values.begin() - 1, 0);
    });
    EXPECT_EQ(places, expected) << count;
  }
}

TEST(Algebra, ScatterAddsUpEveryTile) {
  const Matrix rows = noise_matrix(7000, 3, 0.05);
  const Indices all = all_below(rows.rows);
  const Matrix sum = scatter(rows.rows, [&](std::size_t begin, std::size_t end) {
    return gather(rows, std::span(all).subspan(begin, end - begin));
  });
  EXPECT_THAT(sum.values, close_to(plain_product(transposed(rows), transposed(rows))));
}

TEST(Algebra, TheInverseRootWhitens) {
  for (const std::size_t size : {1, 2, 7, 70}) {
    Matrix square = gram(noise_matrix(size, 20));
    add_to_diagonal(square, 1);
    const Matrix root = inverse_root(square);
    Matrix identity(size, size);
    add_to_diagonal(identity, 1);
    EXPECT_THAT(
        PackedMatrix(root, PackedMatrix::Shape::lower_triangle).times(plain_product(root, square)).values,
        close_to(identity));
  }
}

TEST(Algebra, DecayIsTheExponential) {
  std::vector<float> values(19);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = i;
  decay(values, -1.5F);
  for (std::size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(std::log(values[i]), -1.5 * i, 1e-4);
}

TEST(NearestIndex, IsExactWithinItsBudgetAndCloseBeyondIt) {
  const Matrix points = noise_matrix(1500, 4);
  const Indices all = all_below(points.rows);
  const Indices queries = all_below(100);
  const NearestIndex index(points);
  const std::vector<Near> exact = index.find(points, queries, {1, points.rows, queries, all});
  const std::vector<Near> quick = index.find(points, queries, {1, 200, queries, all});
  int agreeing = 0;
  for (const std::size_t q : queries) {
    const auto from_query = [&](std::size_t p) {
      return p == q ? 1e9 : plain_distance(points.row(q), points.row(p));
    };
    EXPECT_EQ(exact[q].index, std::ranges::min(all, {}, from_query));
    agreeing += quick[q].index == exact[q].index ? 1 : 0;
  }
  EXPECT_GE(agreeing, 90);
}

// So many points that the cells are found through an index of their own.
TEST(NearestIndex, FindsPlantedNeighboursAmongManyPoints) {
  const Matrix points = noise_matrix(70000, 4);
  Matrix queries = gather(points, all_below(300));
  for (float& value : queries.values) value += 1e-3F;
  const std::vector<Near> found = NearestIndex(points).find(queries, all_below(300), {1, 600});
  int right = 0;
  for (std::size_t q = 0; q < found.size(); ++q) right += found[q].index == q ? 1 : 0;
  EXPECT_GE(right, 270);
}

TEST(Algebra, TheLeastBelowALimitIsTheFirstOfEquals) {
  for (std::size_t count = 1; count < 50; ++count) {
    std::vector<float> values = noise_matrix(1, count).values;
    for (float& value : values) value = std::round(2 * value);
    const auto least = std::ranges::min_element(values);
    EXPECT_EQ(least_below(values, 100), std::size_t(least - values.begin()));
    EXPECT_EQ(least_below(values, *least), count);
  }
}

TEST(Algebra, TheSquaredDistanceIsExactForNearPoints) {
  for (const std::size_t columns : {1, 7, 8, 25, 40}) {
    const Matrix far = noise_matrix(1, columns, 1000);
    Matrix near = far;
    add_scaled(near.values, noise_matrix(1, columns).values, 0.01F);
    const double expected = plain_distance(far.values, near.values);
    EXPECT_NEAR(squared_distance(far.values, near.values), expected, 1e-5 * expected);
  }
}

TEST(NeighbourGraph, FindsEveryTwinAndListsNoPointTwice) {
  Matrix points = noise_matrix(2000, 30);
  for (std::size_t r = 0; r < 100; ++r) {
    for (std::size_t c = 0; c < 30; ++c) points(r, c) = points(r + 1000, c) + 0.1F * points(r, c);
  }
  const std::vector<Near> graph = neighbour_graph(points, 2);
  for (std::size_t r = 0; r < 100; ++r) {
    EXPECT_EQ(graph[2 * r].index, r + 1000);
    EXPECT_NE(graph[2 * r + 1].index, r + 1000);
    EXPECT_NEAR(graph[2 * r].distance, plain_distance(points.row(r), points.row(r + 1000)), 1e-5);
  }
}

// With seven points all are linked, so the merges are those of the plain method.
TEST(Ward, MergesThePairThatAddsTheLeastSpread) {
  for (const std::size_t columns : {1, 2, 3, 10}) {
    const Matrix points = noise_matrix(7, columns);
    const auto spread = [&](const Indices& some) {
      double sum = 0;
      for (const std::size_t p : some) sum += plain_distance(points.row(p), mean_of_rows(points, some));
      return sum;
    };
    std::set<Indices> clusters = {{0}, {1}, {2}, {3}, {4}, {5}, {6}};
    const Dendrogram tree = ward_clusters(points, 7);
    ASSERT_EQ(tree.nodes.size(), 6);
    for (const Dendrogram::Node node : tree.nodes) {
      std::tuple<double, Indices, Indices, Indices> best{1e9, {}, {}, {}};
      for (const Indices& a : clusters) {
        for (const Indices& b : clusters) {
          Indices both;
          std::ranges::merge(a, b, std::back_inserter(both));
          if (a < b) best = std::min(best, {spread(both) - spread(a) - spread(b), both, a, b});
        }
      }
      const auto& [cost, both, a, b] = best;
      const auto found = tree.points_of(node);
      EXPECT_THAT(Indices(found.begin(), found.end()), testing::UnorderedElementsAreArray(both));
      clusters.erase(a), clusters.erase(b), clusters.insert(both);
    }
  }
}

TEST(Ward, KeepsToItsLimitAmongEqualPoints) {
  const Dendrogram tree = ward_clusters(Matrix(500, 3), 40);
  EXPECT_THAT(tree.order, testing::UnorderedElementsAreArray(all_below(500)));
  EXPECT_THAT(tree.nodes, testing::Each(testing::Field(&Dendrogram::Node::size, testing::Le(40))));
}

}  // namespace
}  // namespace oddnote::linalg
