#include "evaluate/groups/experiments.hpp"

#include <algorithm>
#include <utility>

#include "evaluate/groups/comparisons.hpp"
#include "evaluate/tables.hpp"
#include "stats/summary.hpp"

namespace oddnote::evaluating {
namespace {

void add_group_statistics(const NamedGroups& input, Evaluation& evaluation) {
  std::vector<double> sizes(input.data.label_count);
  std::vector<double> lengths;
  for (const Claim& claim : input.data.claims) {
    ++sizes[claim.label];
    lengths.push_back(double(input.data.sequences[claim.item].symbols.size()));
  }
  std::erase(sizes, 0.0);
  add_table(evaluation,
            {"group-statistics",
             "The groups (Bountouridis et al., Table 1)",
             {"input", "groups", "sequences", "group_size", "group_size_sd", "length", "length_sd"},
             {{input.name, std::to_string(sizes.size()), std::to_string(lengths.size()),
               figure(stats::mean(sizes), 1), figure(stats::deviation(sizes), 1),
               figure(stats::mean(lengths), 1), figure(stats::deviation(lengths), 1)}}});
}

}  // namespace

void run_group_experiments(std::span<const NamedGroups> inputs, const EvaluateOptions& options,
                           Evaluation& evaluation) {
  std::vector<TrialSet> sets;
  for (const NamedGroups& input : inputs) {
    add_group_statistics(input, evaluation);
    if (auto set = make_trial_set(input, options, evaluation.notes)) sets.push_back(std::move(*set));
  }
  if (sets.empty()) return;
  const std::uint64_t seed = options.scan.seed;
  compare_scorers(sets, evaluation);
  compare_tuned_settings(sets, evaluation);
  compare_diversity_measures(sets, seed, evaluation);
  compare_with_supervised(sets, seed, evaluation);
  compare_ensemble_shapes(sets, seed, evaluation);
  compare_methods(sets, evaluation);
}

}  // namespace oddnote::evaluating
