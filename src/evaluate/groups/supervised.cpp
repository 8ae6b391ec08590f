// Single settings that are tuned on known strangers, against methods that need no tuning.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "evaluate/groups/comparisons.hpp"
#include "evaluate/tables.hpp"
#include "stats/rank_sum.hpp"
#include "stats/summary.hpp"

namespace oddnote::evaluating {
namespace {

constexpr std::size_t kSplits = 40;  // as in the paper

// The counts of each setting of the pool over the trials added so far.
struct SettingCounts {
  std::vector<stats::Confusion> counts = std::vector<stats::Confusion>(detect::setting_pool().size());

  void add(const GroupTrial& trial) {
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] += trial.counts(trial.solutions.flags(k));
  }
  void add(const SettingCounts& other) {
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] += other.counts[k];
  }
  std::size_t best(const F1Metric& metric) const {
    return std::size_t(std::ranges::max_element(counts, {}, metric) - counts.begin());
  }
};

void add_tuned_rows(std::span<const TrialSet> sets, std::span<const SettingCounts> totals,
                    const F1Metric& metric, Evaluation::Table& table) {
  std::vector<std::vector<double>> columns(sets.size());
  for (std::size_t tuned = 0; tuned < sets.size(); ++tuned) {
    const std::size_t setting = totals[tuned].best(metric);
    auto& row = table.rows.emplace_back();
    row = {metric.name, sets[tuned].name, setting_name(detect::setting_pool()[setting])};
    for (std::size_t tried = 0; tried < sets.size(); ++tried) {
      columns[tried].push_back(metric(totals[tried].counts[setting]));
      row.push_back(figure(columns[tried].back()));
    }
  }
  if (sets.size() > 1) {
    auto& row = table.rows.emplace_back();
    row = {metric.name, "", "deviation of the above"};
    const double to_population = std::sqrt(1 - 1 / double(sets.size()));  // as in the paper
    for (const auto& column : columns) row.push_back(figure(stats::deviation(column) * to_population));
  }
  for (const std::size_t method : {TrialSet::kEnsemble, TrialSet::kAuto}) {
    auto& row = table.rows.emplace_back();
    row = {metric.name, "", sets.front().methods[method]};
    for (const TrialSet& set : sets) row.push_back(figure(metric(method_counts(set.trials[1], method))));
  }
}

enum Approach : std::uint8_t { kIndividual, kFull, kEnsembleE, kDefault, kApproaches };

// For each input, and last for all together: each approach's counts on the test groups of one split.
using SplitCounts = std::vector<std::array<stats::Confusion, kApproaches>>;

SplitCounts run_split(std::span<const TrialSet> sets, std::size_t strangers, std::size_t round,
                      const F1Metric& metric, Random random) {
  std::vector<GroupSplit> splits;
  std::vector<std::size_t> own_settings;
  SettingCounts on_all;
  for (const TrialSet& set : sets) {
    SettingCounts on_own;
    for (const std::size_t group : splits.emplace_back(set, random).training)
      on_own.add(set.trial(strangers, round, group));
    own_settings.push_back(on_own.best(metric));
    on_all.add(on_own);
  }
  const std::size_t common_setting = on_all.best(metric);

  SplitCounts counts(sets.size() + 1);
  for (std::size_t input = 0; input < sets.size(); ++input) {
    for (const std::size_t group : splits[input].test) {
      const GroupTrial& trial = sets[input].trial(strangers, round, group);
      const std::size_t other_input = (input + 1 + random.below(sets.size() - 1)) % sets.size();
      const std::array<std::vector<bool>, kApproaches> flags = {
          trial.solutions.flags(own_settings[other_input]), trial.solutions.flags(common_setting),
          trial.solutions.majority(trial.solutions.most_diverse({}, random)),
          trial.opinions[TrialSet::kAuto].flagged};
      for (std::size_t approach = 0; approach < kApproaches; ++approach) {
        counts[input][approach] += trial.counts(flags[approach]);
        counts.back()[approach] += trial.counts(flags[approach]);
      }
    }
  }
  return counts;
}

// The cells from `individual` on. That approach has no figure unless there is another input to learn from.
void add_split_figures(std::span<const SplitCounts> splits, std::size_t input, const F1Metric& metric,
                       bool several_inputs, std::vector<std::string>& row) {
  std::array<std::vector<double>, kApproaches> values;
  for (const SplitCounts& split : splits) {
    for (std::size_t approach = 0; approach < kApproaches; ++approach)
      values[approach].push_back(metric(split[input][approach]));
  }
  if (!several_inputs) values[kIndividual].clear();
  for (const auto& own : values) {
    row.push_back(own.empty() ? "" : figure(stats::mean(own)));
    row.push_back(own.empty() ? "" : figure(stats::deviation(own)));
  }
  for (const Approach rival : {kIndividual, kFull, kDefault}) {
    row.push_back(values[rival].empty()
                      ? ""
                      : fmt::format("{:.2g}", stats::rank_sum_test(values[rival], values[kEnsembleE]).p));
  }
}

}  // namespace

void compare_tuned_settings(std::span<const TrialSet> sets, Evaluation& evaluation) {
  Evaluation::Table table{"tuned-settings",
                          "The best setting of each input, tried on all (Bountouridis et al., Table 3)",
                          {"metric", "tuned_on", "method"}};
  std::vector<SettingCounts> totals(sets.size());
  for (std::size_t input = 0; input < sets.size(); ++input) {
    table.header.push_back(sets[input].name);
    for (const GroupTrial& trial : sets[input].trials[1]) totals[input].add(trial);
  }
  for (const F1Metric& metric : kF1Metrics) add_tuned_rows(sets, totals, metric, table);
  add_table(evaluation, std::move(table));
}

void compare_with_supervised(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation) {
  const bool several_inputs = sets.size() > 1;
  for (std::size_t strangers = 1; strangers <= kMostStrangers; ++strangers) {
    Evaluation::Table table{
        fmt::format("supervised-{}", strangers),
        fmt::format("Learned settings against the ensemble on {} splits, {} (Bountouridis et al., Table {})",
                    kSplits, strangers == 1 ? "one stranger" : "two strangers", strangers == 1 ? 5 : 6),
        {"metric", "input", "individual", "individual_sd", "full", "full_sd", "ensemble", "ensemble_sd",
         "auto", "auto_sd", "p_individual", "p_full", "p_auto"}};
    for (const F1Metric& metric : kF1Metrics) {
      std::vector<SplitCounts> splits(kSplits);
      parallel_for("trying splits", kSplits, [&](std::size_t k) {
        splits[k] = run_split(sets, strangers, k, metric, Random(~seed, k));
      });
      for (std::size_t input = 0; input < sets.size() + std::size_t(several_inputs); ++input) {
        table.rows.push_back({metric.name, input < sets.size() ? sets[input].name : "all together"});
        add_split_figures(splits, input, metric, several_inputs, table.rows.back());
      }
    }
    add_table(evaluation, std::move(table));
  }
}

}  // namespace oddnote::evaluating
