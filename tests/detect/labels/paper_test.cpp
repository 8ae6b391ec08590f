#include "detect/labels/paper/paper.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "detect/labels/paper/logit_posterior.hpp"
#include "oddnote/error.hpp"

namespace oddnote::detect {
namespace {

// Well-separated classes, in which item 0 is filed under label 1.
struct PaperBlobs {
  explicit PaperBlobs(const std::vector<std::size_t>& sizes) : label_count(sizes.size()) {
    Random random(1);
    features.columns = sizes.size() + 1;
    for (std::size_t label = 0; label < sizes.size(); ++label) {
      for (std::size_t i = 0; i < sizes[label]; ++i) {
        for (std::size_t c = 0; c < sizes.size(); ++c) {
          features.values.push_back(static_cast<float>(random.normal() + (c == label ? 8 : 0)));
        }
        features.values.push_back(7);  // a constant column
        claims.push_back({features.rows++, label});
      }
    }
    if (label_count > 1) claims[0].label = 1;
  }

  LabelledRows rows() const { return {features, claims, label_count}; }

  std::size_t label_count;
  Matrix features;
  std::vector<Claim> claims;
};

Eigen::MatrixXd normal_matrix(Eigen::Index rows, Eigen::Index columns, Random& random) {
  return Eigen::MatrixXd::NullaryExpr(rows, columns, [&] { return random.normal(); });
}

TEST(LogitPosterior, DerivativesMatchFiniteDifferences) {
  const lu::LogitPosterior posterior(lu::make_sample(PaperBlobs({5, 4, 6}).rows()));
  Random random(2);
  constexpr double kStep = 1e-5;
  for (int trial = 0; trial < 10; ++trial) {
    const Eigen::MatrixXd beta = normal_matrix(5, 2, random);
    const Eigen::MatrixXd errors = normal_matrix(15, 2, random);
    const Eigen::MatrixXd beta_step = kStep * normal_matrix(5, 2, random);
    const Eigen::MatrixXd error_step = kStep * normal_matrix(15, 2, random);
    const auto here = posterior.at(beta, errors);
    const auto ahead = posterior.at(beta + beta_step, errors);
    const auto behind = posterior.at(beta - beta_step, errors);

    EXPECT_NEAR((ahead.cost - behind.cost) / 2,
                posterior.coefficient_gradient(here, beta).cwiseProduct(beta_step).sum(), 1e-11);
    EXPECT_NEAR(
        (posterior.at(beta, errors + error_step).cost - posterior.at(beta, errors - error_step).cost) / 2,
        lu::LogitPosterior::error_gradient(here, errors).cwiseProduct(error_step).sum(), 1e-11);
    const Eigen::MatrixXd change = posterior.coefficient_gradient(ahead, beta + beta_step) -
                                   posterior.coefficient_gradient(behind, beta - beta_step);
    EXPECT_LT((change / 2 - posterior.coefficient_curvature(here, beta_step)).norm(), 1e-11);
  }
}

class PaperMethods : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(All, PaperMethods, testing::Values("robust-logit", "kmeans", "knn", "lof:5"));

TEST_P(PaperMethods, RankTheWrongLabelFirstAndSetSmallLabelsAside) {
  const PaperBlobs blobs({30, 30, 2, 30});
  const Judgements result = judge_by_paper(blobs.rows(), {.method = GetParam()});
  EXPECT_TRUE(result.claims[0].flagged);
  for (std::size_t i = 1; i < blobs.claims.size(); ++i) {
    EXPECT_EQ(result.claims[i].score.has_value(), blobs.claims[i].label != 2);
    EXPECT_EQ(result.claims[i].unjudged.empty(), blobs.claims[i].label != 2);
    EXPECT_LT(result.claims[i].score, result.claims[0].score);
  }
}

TEST_P(PaperMethods, ObeyConfirmationAndThreshold) {
  PaperBlobs blobs({20, 20});
  blobs.claims[0].confirmed = true;
  const Judgements result = judge_by_paper(blobs.rows(), {.method = GetParam(), .threshold = 0});
  EXPECT_FALSE(result.claims[0].flagged);
  EXPECT_TRUE(result.claims[1].flagged);
}

TEST_P(PaperMethods, GiveFiniteScoresToIdenticalRows) {
  PaperBlobs blobs({5, 5});
  blobs.features.values.assign(blobs.features.values.size(), 1);
  for (const Judgement& claim : judge_by_paper(blobs.rows(), {.method = GetParam()}).claims) {
    EXPECT_TRUE(std::isfinite(claim.score.value_or(NAN)));
  }
}

TEST(RobustLogit, SuggestsTheReferenceLabelUnderItsOwnNumber) {
  PaperBlobs blobs({30, 30, 1, 30});
  blobs.claims.back().label = 0;
  const Judgement last = judge_by_paper(blobs.rows(), {.method = "robust-logit"}).claims.back();
  EXPECT_TRUE(last.flagged && last.fits_other);
  EXPECT_EQ(last.suggestions.at(0).label, 3);
}

TEST(RobustLogit, NeedsTwoLabelsAndRefusesTooManyFeatures) {
  const JudgeOptions options{.method = "robust-logit"};
  EXPECT_THAT(judge_by_paper(PaperBlobs({9}).rows(), options).claims[0].unjudged,
              testing::HasSubstr("second label"));
  PaperBlobs wide({4, 4});
  wide.features = Matrix(8, 4097);
  EXPECT_THROW(judge_by_paper(wide.rows(), options), Error);
}

TEST(PaperMethodNames, AreStrict) {
  for (const char* name : {"knn:", "knn:0", "knn:101", "knn:3x", "knnn", "kmeans:3", "auto", ""}) {
    EXPECT_FALSE(is_paper_label_method(name)) << name;
  }
  EXPECT_THROW(judge_by_paper(PaperBlobs({9}).rows(), {.method = "ensemble"}), Error);
}

}  // namespace
}  // namespace oddnote::detect
