// The numerical parts of the default method, each against a plain reference.
#include <gmock/gmock.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "detect/labels/base_classifiers.hpp"
#include "support/noise_matrix.hpp"

namespace oddnote::detect::labels {
namespace {

// Three labels of ten, in which the first twelve items form cohorts of four across the labels.
struct SmallSet : testing::Test {
  SmallSet() {
    std::vector<Claim> claims;
    Indices cohorts;
    for (std::size_t i = 0; i < points.rows; ++i) {
      claims.push_back({i, i % 3});
      cohorts.push_back(i < 12 ? i / 4 : i);
      trust.push_back(0.2F + 0.2F * (i % 5));
    }
    examples = make_examples({points, claims, 3, cohorts}, 3);
    candidates = make_candidates(examples, {}, 0);
  }

  Indices others_of(std::size_t e) const {
    Indices others = all_below(examples.size());
    std::erase_if(others, [&](std::size_t o) { return examples.cohort[o] == examples.cohort[e]; });
    return others;
  }

  Matrix points = noise_matrix(30, 12, 0.2);
  std::vector<float> trust;
  Examples examples;
  Candidates candidates;
};

TEST_F(SmallSet, TheRegressionEqualsARefitWithoutTheCohort) {
  const Matrix fit = regression_fit({examples, points, trust, candidates}, 0);
  const auto kernel = [&](std::size_t a, std::size_t b) {
    return 1 + std::exp(-1.1 * squared_distance(points.row(examples.item[a]), points.row(examples.item[b])));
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
    for (std::size_t slot = 0; slot < candidates.width; ++slot) {
      double expected = 0;
      for (std::size_t a = 0; a < others.size(); ++a) {
        if (examples.label[others[a]] == candidates.label(e, slot)) expected += pull(a);
      }
      EXPECT_NEAR(fit(e, slot), 0.3 * std::asinh(expected / 0.3), 0.03);  // the landmarks' jitter is the rest
    }
  }
}

TEST_F(SmallSet, TheRegressionOfNumbersIsLinearInThem) {
  std::vector<Claim> claims;
  for (std::size_t i = 0; i < points.rows; ++i) claims.push_back({i, 0});
  const Examples all = make_examples({points, claims, 1});
  const Candidates one = make_candidates(all, {}, 0);
  const std::vector<float> even(all.size(), 1);
  std::vector<float> in_first(all.size());
  for (std::size_t i = 0; i < in_first.size(); i += 3) in_first[i] = 5;
  const std::vector<float> predicted = predict_numbers({all, points, even, one}, in_first, 0);
  const Matrix indicators = regression_fit({examples, points, even, candidates, examples.item}, 0);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    const float indicator = 0.3F * std::sinh(indicators(e, (3 - examples.label[e]) % 3) / 0.3F);
    EXPECT_NEAR(predicted[examples.item[e]], 5 * indicator, 0.05);
  }
}

TEST_F(SmallSet, HoldingOutACohortByHandGivesTheSameFits) {
  const TrainingSet training{examples, points, trust, candidates};
  const Neighbourhood neighbourhood = find_neighbours(training);
  const std::vector<float> scales(examples.size(), 1);
  const HeldOutNeighbours neighbours(training, scales);
  const Centres centres = label_centres(points, examples, trust);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    const std::size_t label = examples.label[e];
    EXPECT_NEAR(neighbours.fit({e}, label, {}), neighbourhood.fit(e, 0), 1e-4);

    const Indices out(examples.members[label].begin(), examples.members[label].begin() + 4);
    std::vector<float> rest = trust;
    for (const std::size_t o : out) rest[o] = 0;
    EXPECT_NEAR(HeldOutCentres(training, centres, out).fit(e, label),
                HeldOutCentres(training, label_centres(points, examples, rest), {}).fit(e, label), 1e-4);
  }
}

TEST_F(SmallSet, NoClassifierIsSwayedByTheTrustInItsOwnCohort) {
  const auto fits = [&] {
    const TrainingSet training{examples, points, trust, candidates};
    return std::array{centre_fit(training, label_centres(points, examples, trust)),
                      find_neighbours(training).fit, regression_fit(training, 0)};
  };
  const auto before = fits();
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.item[e] < 4) trust[e] = 1;
  }
  const auto after = fits();
  for (std::size_t w = 0; w < before.size(); ++w) {
    EXPECT_NE(before[w].values, after[w].values);
    for (std::size_t e = 0; e < examples.size(); ++e) {
      for (std::size_t slot = 0; slot < candidates.width && examples.item[e] < 4; ++slot) {
        EXPECT_NEAR(before[w](e, slot), after[w](e, slot), 2e-3);
      }
    }
  }
}

}  // namespace
}  // namespace oddnote::detect::labels
