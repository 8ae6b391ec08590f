// The expected values come from SciPy, NumPy and scikit-learn.
#include <gmock/gmock.h>

#include <cmath>
#include <vector>

#include "stats/distributions.hpp"
#include "stats/metrics.hpp"
#include "stats/rank_sum.hpp"
#include "stats/summary.hpp"

namespace oddnote::stats {
namespace {

constexpr double kDigits = 1e-10;
const std::vector<double> kX = {2.5, -1, 7, 2.5, 0.25, 11, 3, 2.5};
const std::vector<double> kY = {1, 0.5, 4, 3, 3, 9, -2, 6};
const std::vector<bool> kWrong = {false, false, true, true, false, true, false, false};

TEST(Summary, MatchesScipy) {
  EXPECT_NEAR(mean(kX), 3.46875, kDigits);
  EXPECT_NEAR(deviation(kX), 3.82761931791, kDigits);
  EXPECT_NEAR(median(kY), 3, kDigits);
  EXPECT_NEAR(quantile(kX, 0.9), 8.2, kDigits);
  EXPECT_EQ(quantile(kX, 1), 11);
  EXPECT_NEAR(mad(kY), 2.25, kDigits);
  EXPECT_THAT(ranks(kX), testing::ElementsAre(4, 1, 7, 4, 2, 8, 6, 4));
  EXPECT_NEAR(pearson(kX, kY), 0.67129120912, kDigits);
  EXPECT_NEAR(spearman(kX, kY), 0.46633665899, kDigits);
}

TEST(Summary, EqualValuesHaveNoSpreadAtAll) {
  const std::vector<double> equal(7, 0.1);
  EXPECT_EQ(deviation(equal), 0);
  EXPECT_EQ(pearson(equal, equal), 0);
  EXPECT_EQ(rank_sum_test(equal, equal).p, 1);
}

TEST(Metrics, MatchScikitLearn) {
  EXPECT_NEAR(auc(kX, kWrong), 0.866666666667, kDigits);
  EXPECT_EQ(roc_curve(kX, kWrong).size(), 7);
  const Confusion counts = confusion({true, false, true, false, false, true, true, false}, kWrong);
  EXPECT_NEAR(counts.precision(), 0.5, kDigits);
  EXPECT_NEAR(counts.recall(), 0.666666666667, kDigits);
  EXPECT_NEAR(counts.f1(), 0.571428571429, kDigits);
  EXPECT_NEAR(counts.macro_f1(), 0.619047619048, kDigits);
}

TEST(Metrics, AucNeedsBothKindsOfItem) { EXPECT_TRUE(std::isnan(auc(kX, std::vector<bool>(kX.size())))); }

TEST(Distributions, MatchScipy) {
  EXPECT_NEAR(normal_cdf(-1.3), 0.0968004845856, kDigits);
  EXPECT_NEAR(normal_quantile(0.999), 3.09023230617, kDigits);
  EXPECT_NEAR(student_quantile(0.005, 7), -3.49948329735, kDigits);
}

TEST(RankSum, MatchesMannWhitneyWithTies) {
  const RankSum result = rank_sum_test(kX, std::vector<double>{3, 3, 4, 9, 12});
  EXPECT_LT(result.z, 0);
  EXPECT_NEAR(result.p, 0.0756920859574, kDigits);
}

}  // namespace
}  // namespace oddnote::stats
