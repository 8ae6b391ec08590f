#include <gmock/gmock.h>

#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "evaluate/chart.hpp"
#include "evaluate/planting.hpp"
#include "io/file.hpp"
#include "oddnote/evaluate.hpp"
#include "support/temp_folder.hpp"

namespace oddnote::evaluating {
namespace {

std::vector<Claim> claims_of_sizes(const std::vector<std::size_t>& sizes) {
  std::vector<Claim> claims;
  for (std::size_t label = 0; label < sizes.size(); ++label) {
    for (std::size_t i = 0; i < sizes[label]; ++i) claims.push_back({claims.size(), label});
  }
  return claims;
}

// How many claims left each label.
std::vector<int> departures(const std::vector<Claim>& claims, std::size_t labels, std::uint64_t seed) {
  Random random(seed);
  const std::vector<Claim> planted = plant_wrong_labels(claims, labels, random);
  std::vector<int> counts(labels);
  for (std::size_t i = 0; i < claims.size(); ++i)
    counts[claims[i].label] += planted[i].label != claims[i].label ? 1 : 0;
  return counts;
}

TEST(Planting, MovesOneInTwentyOfEachLabelThatCanSpareIt) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    EXPECT_THAT(departures(claims_of_sizes({100, 3, 40, 1}), 4, seed), testing::ElementsAre(5, 0, 2, 0));
    EXPECT_THAT(departures(claims_of_sizes({4, 3}), 2, seed), testing::ElementsAre(1, 0));
    EXPECT_THAT(departures(claims_of_sizes({40, 2}), 2, seed), testing::ElementsAre(0, 0));
  }
}

TEST(Planting, SparesConfirmedClaimsAndRepeatsNoLabel) {
  std::vector<Claim> claims;
  for (std::size_t item = 0; item < 300; ++item) {
    claims.push_back({item, item % 3, item < 150});
    claims.push_back({item, (item + 1) % 3, item < 150});
  }
  Random random(1);
  const std::vector<Claim> planted = plant_wrong_labels(claims, 3, random);
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    EXPECT_TRUE(!claims[i].confirmed || planted[i].label == claims[i].label);
    pairs.emplace(planted[i].item, planted[i].label);
  }
  EXPECT_EQ(pairs.size(), claims.size());
}

TEST(Chart, DrawsEmptyFlatAndBrokenSeries) {
  for (const Series& series :
       {Series{"none"}, Series{"flat", {{1, 2}, {1, 2}}}, Series{"hole", {{0, NAN}, {1, 1}}, false}}) {
    const std::string svg = draw_svg({"t", "x", "y", {series}});
    EXPECT_THAT(svg, testing::Not(testing::ContainsRegex("nan|inf")));
    EXPECT_THAT(svg, testing::HasSubstr(">" + series.name + "<"));
  }
}

TEST(WriteEvaluation, KeepsTextAsTextAndNumbersAsNumbers) {
  const TempFolder folder;
  write_evaluation({{{"t", "Title", {"label", "r"}, {{"=a|_b\n", "-0.5"}}}}}, folder.path());
  EXPECT_EQ(io::read_file(folder.path() / "t.csv", 1000), "label,r\n\"'=a|_b\n\",-0.5\n");
  EXPECT_THAT(io::read_file(folder.path() / "evaluation.md", 1000), testing::HasSubstr(R"(| =a\|\_b\\)"));
}

}  // namespace
}  // namespace oddnote::evaluating
