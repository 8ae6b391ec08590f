// The estimated share of wrong labels, the short list, and what verdicts do to them.
#include <gmock/gmock.h>

#include "detect/labels/clouds.hpp"

namespace oddnote::detect {
namespace {

// Gives a verdict on the `count` highest scores: the suggested label if `upheld`, else the label as filed.
void review(Clouds& clouds, const Judgements& result, std::size_t count, bool upheld) {
  Numbers flags = flags_of(result);
  std::ranges::sort(flags, std::greater(), [&](std::size_t c) { return result.claims[c].score; });
  ASSERT_GE(flags.size(), count);
  for (const std::size_t c : std::span(flags).first(count)) {
    if (upheld) {
      clouds.rejected.push_back(clouds.claims[c]);
      clouds.claims[c].label = result.claims[c].suggestions.at(0).label;
    }
    clouds.claims[c].confirmed = true;
  }
}

TEST(ErrorRate, TheIntervalHoldsTheTruth) {
  for (const std::size_t one_in : {50, 5}) {
    Clouds clouds(Numbers(5, 200), 10, 1.2);
    for (std::size_t i = 0; i < 1000; i += one_in)
      clouds.claims[i].label = (clouds.claims[i].label + 1 + clouds.random.below(4)) % 5;
    const ErrorRate rate = clouds.judge().error_rate.value();
    const double truth = 1.0 / one_in;
    EXPECT_NEAR(rate.share, truth, 0.25 * truth);
    EXPECT_LT(rate.low, truth);
    EXPECT_GT(rate.high, truth);
    EXPECT_LT(rate.high - rate.low, 0.1);
  }
}

TEST(ErrorRate, IsNearNothingOnCleanDataAndAbsentWhereTheFeaturesCannotTell) {
  EXPECT_LT(Clouds({100, 100, 100}).judge().error_rate.value().high, 0.005);
  EXPECT_FALSE(Clouds({300, 300}, 10, 0).judge().error_rate);
  EXPECT_FALSE(Clouds({50}).judge().error_rate);
}

TEST(ErrorRate, LabelsThatOverlapGiveAShortTentativeList) {
  const Clouds clouds(Numbers(5, 400), 10, 0.7);
  const Judgements result = clouds.judge();
  EXPECT_THAT(flags_of(result).size(), testing::AllOf(testing::Ge(20), testing::Le(40)));
  for (const Judgement& claim : result.claims) EXPECT_EQ(claim.tentative, claim.flagged && claim.score < 0.4);
  EXPECT_LE(flags_of(clouds.judge({.threshold = 0.4})).size(), 5);
}

TEST(Verdicts, TheListGoesDeeperIfUpheldAndStopsIfNot) {
  const Clouds filed(Numbers(5, 200), 10, 0.7);
  const Judgements first = filed.judge();
  Clouds upheld = filed;
  review(upheld, first, 30, true);
  const Judgements deeper = upheld.judge();
  EXPECT_GT(flags_of(deeper).size(), flags_of(first).size());
  EXPECT_GT(deeper.error_rate->share, 2 * first.error_rate->share);

  Clouds refused = filed;
  review(refused, first, 30, false);
  const Judgements stopped = refused.judge();
  EXPECT_THAT(flags_of(stopped), testing::IsEmpty());
  EXPECT_LT(stopped.error_rate->high, first.error_rate->high / 2);
}

}  // namespace
}  // namespace oddnote::detect
