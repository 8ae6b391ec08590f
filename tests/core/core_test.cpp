#include <gtest/gtest.h>

#include <atomic>
#include <set>

#include "core/feature_rows.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/sort_large.hpp"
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

TEST(FeatureRows, ViewsOfViewsGiveTheRowsAndColumnsThatWereChosen) {
  Matrix matrix(3, 3);
  matrix.values = {0, 1, 2, 10, 11, 12, 20, 21, 22};
  const FeatureRows view = FeatureRows(matrix).with_rows({2, 0}).with_columns({2, 0}).followed_by({7, 8});
  EXPECT_EQ(view.tile(0, view.rows).values, (std::vector<float>{22, 20, 2, 0, 7, 8}));
  EXPECT_EQ(view.gather(std::vector<std::size_t>{2, 1}).values, (std::vector<float>{7, 8, 2, 0}));
  EXPECT_EQ(FeatureRows(matrix).with_columns({1, 0, 2}).row(1), (std::vector<float>{11, 10, 12}));
}

TEST(SortLarge, SortsAsTheLibraryDoes) {
  Random random(1);
  for (std::size_t count = 0; count < 40; ++count) {
    std::vector<std::string> values(count);
    for (std::string& value : values) value = std::to_string(random.sample(30, 1)[0]);
    std::vector<std::string> expected = values;
    const auto last = [](const std::string& value) { return value.back(); };
    std::ranges::stable_sort(expected, {}, last);
    sort_large(values, last);
    EXPECT_EQ(values, expected);
  }
}

TEST(Names, EveryKindRoundTrips) {
  for (int k = 0; k < kKindCount; ++k) EXPECT_EQ(kind_from_name(kind_name(Kind(k))), Kind(k));
  EXPECT_EQ(kind_from_name("nonsense"), std::nullopt);
}

}  // namespace oddnote
