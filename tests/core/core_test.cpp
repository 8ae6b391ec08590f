#include <gtest/gtest.h>

#include <atomic>
#include <set>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "oddnote/error.hpp"
#include "oddnote/finding.hpp"

namespace oddnote {

TEST(Random, SamplesAreDistinctAndEven) {
  Random random(1);
  std::vector<int> seen(10);
  for (int round = 0; round < 10000; ++round) {
    const auto sample = random.sample(10, 3);
    ASSERT_EQ(std::set(sample.begin(), sample.end()).size(), 3U);
    for (const auto i : sample) ++seen[i];
  }
  for (const int count : seen) EXPECT_NEAR(count, 3000, 200);
}

TEST(Parallel, NestedLoopsVisitEachIndexOnce) {
  std::vector<std::atomic<int>> visits(400);
  parallel_for(20, [&](std::size_t i) { parallel_for(20, [&](std::size_t j) { ++visits[i * 20 + j]; }); });
  for (const auto& count : visits) EXPECT_EQ(count, 1);
}

TEST(Parallel, CancellingStopsALoopEarly) {
  std::size_t finished = 0;
  const Monitor monitor{[&](std::string_view, std::size_t done, std::size_t) { finished = done; },
                        [&] { return finished >= 10; }};
  EXPECT_THROW(run_with(1, monitor, [] { parallel_for("work", 100000, [](std::size_t) {}); }), Cancelled);
  EXPECT_LT(finished, 100U);
}

TEST(Names, EveryKindRoundTrips) {
  for (int k = 0; k < kKindCount; ++k) EXPECT_EQ(kind_from_name(kind_name(Kind(k))), Kind(k));
  EXPECT_EQ(kind_from_name("nonsense"), std::nullopt);
}

}  // namespace oddnote
