#include "detect/labels/model_average.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace oddnote::detect::labels {
namespace {

// 200 claims under a model that sees no errors, and a guessed one whose log-odds fall from 2 to -2.
ModelAverage averaged_after(std::size_t upheld_findings) {
  constexpr std::size_t kCount = 200;
  Examples examples{.claim = all_below(kCount), .verdict = std::vector<Verdict>(kCount, Verdict::none)};
  std::fill_n(examples.verdict.begin(), upheld_findings, Verdict::rejected);
  Matrix clean(kCount, 2);
  Matrix guessed = clean;
  for (std::size_t e = 0; e < kCount; ++e) {
    clean(e, 1) = 0.01F;
    guessed(e, 1) = std::exp(2 - 4 * static_cast<float>(e) / kCount);
  }
  const std::vector<NoiseModel> models{{clean, 0.002, 1}, {guessed, 1, 0.002}};
  return average_models(examples, models, std::vector<OtherEvidence>(kCount));
}

TEST(ModelAverage, AGuessStaysOutOfTheCautiousScoresUntilVerdictsUpholdIt) {
  const ModelAverage unreviewed = averaged_after(0);
  EXPECT_NEAR(unreviewed.posterior(50, 1), 0.73, 0.01);
  EXPECT_LT(unreviewed.cautious[50], 0.02);
  const ModelAverage reviewed = averaged_after(20);
  EXPECT_NEAR(reviewed.cautious[50], reviewed.posterior(50, 1), 0.01);
}

TEST(ModelAverage, VerdictsOnTheTopOfTheListHardlyMoveItsFoot) {
  const auto rise = [before = averaged_after(0), after = averaged_after(30)](std::size_t e) {
    const auto log_odds = [&](const ModelAverage& average) {
      return std::log(average.posterior(e, 1) / (1 - average.posterior(e, 1)));
    };
    return log_odds(after) - log_odds(before);
  };
  EXPECT_GT(rise(31), 0.7);
  EXPECT_LT(rise(150), 0.15);
}

}  // namespace
}  // namespace oddnote::detect::labels
