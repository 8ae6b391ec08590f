// The numerical parts of the default method, each against a plain reference.
#include <gmock/gmock.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "detect/labels/kernels.hpp"
#include "detect/labels/witnesses.hpp"

namespace oddnote::detect::labels {
namespace {

Matrix noise_matrix(std::size_t rows, std::size_t columns, double scale = 1) {
  Random random(rows, columns);
  Matrix matrix(rows, columns);
  for (float& value : matrix.values) value = static_cast<float>(scale * random.normal());
  return matrix;
}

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
  for (const std::size_t rows : {1, 5, 6, 7, 97}) {
    for (const std::size_t columns : {1, 15, 16, 17, 33}) {
      const Matrix a = noise_matrix(rows, 9);
      const Matrix b = noise_matrix(columns, 9);
      EXPECT_THAT(Factor(b).times(a).values, close_to(plain_product(a, b)));
      EXPECT_THAT(gram(a).values, close_to(plain_product(a, a)));
    }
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
    EXPECT_THAT(Factor(root, Factor::Shape::lower_triangle).times(plain_product(root, square)).values,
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

// Three labels of ten, in which the first twelve items form cohorts of four across the labels.
struct SmallScene : testing::Test {
  SmallScene() {
    std::vector<Claim> claims;
    Indices cohorts;
    for (std::size_t i = 0; i < points.rows; ++i) {
      claims.push_back({i, i % 3});
      cohorts.push_back(i < 12 ? i / 4 : i);
      trust.push_back(0.2F + 0.2F * (i % 5));
    }
    examples = make_examples(claims, points.rows, cohorts, 3);
    ballot = make_ballot(examples, {}, 0);
  }

  Indices others_of(std::size_t e) const {
    Indices others = all_below(examples.size());
    std::erase_if(others, [&](std::size_t o) { return examples.cohort[o] == examples.cohort[e]; });
    return others;
  }

  Matrix points = noise_matrix(30, 12, 0.2);
  std::vector<float> trust;
  Examples examples;
  Ballot ballot;
};

TEST_F(SmallScene, TheRegressionEqualsARefitWithoutTheCohort) {
  const Matrix fit = regression_fit({examples, points, trust, ballot}, 0);
  const auto kernel = [&](std::size_t a, std::size_t b) {
    return 1 + std::exp(-1.1 * plain_distance(points.row(examples.item[a]), points.row(examples.item[b])));
  };
  for (std::size_t e = 0; e < examples.size(); ++e) {
    const Indices others = others_of(e);
    Eigen::MatrixXd among(others.size(), others.size());
    Eigen::VectorXd towards(others.size());
    for (std::size_t a = 0; a < others.size(); ++a) {
      for (std::size_t b = 0; b < others.size(); ++b) among(a, b) = kernel(others[a], others[b]);
      among(a, a) += 0.06 / trust[others[a]];
      towards(a) = kernel(e, others[a]);
    }
    const Eigen::VectorXd pull = among.llt().solve(towards);
    for (std::size_t slot = 0; slot < ballot.width; ++slot) {
      double expected = 0;
      for (std::size_t a = 0; a < others.size(); ++a) {
        if (examples.label[others[a]] == ballot.label(e, slot)) expected += pull(a);
      }
      EXPECT_NEAR(fit(e, slot), 0.3 * std::asinh(expected / 0.3), 0.03);  // the landmarks' jitter is the rest
    }
  }
}

TEST_F(SmallScene, NoWitnessIsSwayedByTheTrustInItsOwnCohort) {
  const auto fits = [&] {
    const Scene scene{examples, points, trust, ballot};
    return std::array{centre_fit(scene, label_centres(points, examples, trust)),
                      neighbour_fit(scene, nullptr).fit, regression_fit(scene, 0)};
  };
  const auto before = fits();
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.item[e] < 4) trust[e] = 1;
  }
  const auto after = fits();
  for (std::size_t w = 0; w < before.size(); ++w) {
    EXPECT_NE(before[w].values, after[w].values);
    for (std::size_t e = 0; e < examples.size(); ++e) {
      for (std::size_t slot = 0; slot < ballot.width && examples.item[e] < 4; ++slot) {
        EXPECT_NEAR(before[w](e, slot), after[w](e, slot), 2e-3);
      }
    }
  }
}

}  // namespace
}  // namespace oddnote::detect::labels
