#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "evaluate/groups/diversity.hpp"
#include "evaluate/groups/trial_set.hpp"

namespace oddnote::evaluating {
namespace {

// Groups of variants of random melodies, in which one step in `change_every` is changed.
struct VariantGroups {
  VariantGroups(std::size_t groups, std::size_t members, std::size_t change_every) : label_count(groups) {
    Random random(change_every);
    for (std::size_t label = 0; label < groups; ++label) {
      std::vector<Symbol> ancestor(24);
      for (Symbol& step : ancestor) step = Symbol(random.below(9));
      for (std::size_t member = 0; member < members; ++member) {
        claims.push_back({sequences.size(), label});
        for (Symbol& step : sequences.emplace_back(Sequence{Alphabet::melody, ancestor}).symbols) {
          if (random.below(change_every) == 0) step = Symbol(random.below(9));
        }
      }
    }
  }

  NamedGroups named(const char* name) const { return {name, {sequences, claims, label_count}}; }

  std::vector<Sequence> sequences;
  std::vector<Claim> claims;
  std::size_t label_count;
};

Evaluation group_evaluation(const std::vector<NamedGroups>& inputs, int threads = 0) {
  Evaluation evaluation;
  run_with(threads, {}, [&] { run_group_experiments(inputs, {.runs = 2}, evaluation); });
  return evaluation;
}

std::string group_cell(const Evaluation& evaluation, std::string_view name, std::size_t row,
                       std::string_view column) {
  const auto& tables = evaluation.tables;
  const auto& table =
      tables.at(std::size_t(std::ranges::find(tables, name, &Evaluation::Table::name) - tables.begin()));
  return table.rows.at(row).at(std::size_t(std::ranges::find(table.header, column) - table.header.begin()));
}

TEST(Diversity, AdjustedRandMatchesScikitLearn) {
  const std::vector<bool> first = {true, true, false, false, false, false};
  EXPECT_NEAR(adjusted_rand(first, {true, false, false, false, false, false}), 0.34782608695652173, 1e-12);
  EXPECT_EQ(adjusted_rand(first, {false, false, true, true, true, true}), 1);
  EXPECT_EQ(adjusted_rand(first, std::vector<bool>(6)), 0);
  EXPECT_EQ(adjusted_rand(std::vector<bool>(6), std::vector<bool>(6)), 1);
}

TEST(Diversity, MeasuresOfASmallEnsemble) {
  detect::SimilarityTable table;
  table.fill({0.32, 0.9, 0.9, 0.9});
  const detect::Solutions solutions(table);
  // The threshold 0.3 flags nothing, and the next two flag the first sequence. Their adjusted Rand index is
  // 0.
  const auto values = diversities(solutions, {0, 1, 2});
  const double spread = std::sqrt(1.0 / 3);
  const double bits = std::log2(3.0) - 2.0 / 3;
  // In data fusion the odd solution's share s of the weight solves s = (3 + s) / (11 - s).
  const double odd_share = 5 - std::sqrt(22.0);
  const std::array expected = {2.0 / 3,    1.0 / 3,  spread, (2.0 / 3 + spread) / 2,
                               3 * spread, bits / 2, bits,   1 - (11 - odd_share) / 12};
  EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-8), expected));
}

TEST(GroupExperiments, EachTrialHoldsItsGroupAndThePlantedStrangers) {
  std::vector<std::string> notes;
  const VariantGroups groups(4, 5, 10);
  const TrialSet set = make_trial_set(groups.named("x"), {.scan = {.method = "pid/mad"}, .runs = 3}, notes)
                           .value_or(TrialSet{});
  EXPECT_THAT(set.methods, testing::ElementsAre("ensemble", "auto", "pid/mad"));
  for (std::size_t strangers = 0; strangers <= kMostStrangers; ++strangers) {
    ASSERT_EQ(set.trials[strangers].size(), strangers == 0 ? 4U : 12U);
    for (const GroupTrial& trial : set.trials[strangers]) {
      EXPECT_EQ(std::count(trial.wrong.begin(), trial.wrong.end(), false), 5);
      EXPECT_EQ(trial.wrong.size(), 5 + strangers);
    }
  }
}

TEST(GroupExperiments, FindStrangersOnlyWhereGroupsAreReal) {
  const VariantGroups tight(6, 6, 20);
  const VariantGroups noise(12, 6, 1);
  const std::vector inputs = {tight.named("tight"), noise.named("noise")};
  const Evaluation evaluation = group_evaluation(inputs);
  const auto number = [&](auto... place) { return std::stod(group_cell(evaluation, place...)); };
  EXPECT_EQ(number("group-statistics", 1, "sequences"), 72);
  EXPECT_GT(number("scorers", 8, "tight mafft"), 99);
  EXPECT_NEAR(number("scorers", 8, "noise progressive"), 50, 20);
  EXPECT_EQ(number("tuned-settings", 0, "tight"), 1);
  EXPECT_GT(number("supervised-1", 0, "ensemble"), 0.95);
  EXPECT_LT(number("supervised-2", 1, "full"), 0.65);
  for (const auto& table : evaluation.tables) {
    for (const auto& row : table.rows) EXPECT_EQ(row.size(), table.header.size()) << table.name;
  }
  const Evaluation on_one_thread = group_evaluation(inputs, 1);
  EXPECT_EQ(evaluation_markdown(on_one_thread), evaluation_markdown(evaluation));
}

TEST(GroupExperiments, SayWhatASingleOrTinyInputCannotShow) {
  const VariantGroups few(2, 4, 10);
  EXPECT_EQ(group_cell(group_evaluation({few.named("few")}), "supervised-1", 0, "individual"), "");
  const VariantGroups pairs(5, 2, 10);
  EXPECT_THAT(group_evaluation({pairs.named("pairs")}).notes,
              testing::ElementsAre(testing::HasSubstr("no group is judged alone")));
}

}  // namespace
}  // namespace oddnote::evaluating
