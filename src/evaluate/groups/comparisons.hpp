// Each of these adds its tables and plots. None aligns anything: they all read the trials' stored scores.
#pragma once

#include <cstdint>
#include <span>

#include "evaluate/groups/trial_set.hpp"

namespace oddnote::evaluating {

/// Table 2: how well each scorer parts strangers from members, under each aligner.
void compare_scorers(std::span<const TrialSet> sets, Evaluation& evaluation);

/// Table 3: the best single setting of each input, tried on all of them.
void compare_tuned_settings(std::span<const TrialSet> sets, Evaluation& evaluation);

/// Table 4 and Figure 2: which measure of an ensemble's diversity foretells its quality.
void compare_diversity_measures(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation);

/// Tables 5 and 6: the ensemble against settings learned from training groups.
void compare_with_supervised(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation);

/// What the paper leaves open: the effect of the size of an ensemble and of the number to choose among.
void compare_ensemble_shapes(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation);

/// Whole methods side by side, on groups with strangers and on groups as they came.
void compare_methods(std::span<const TrialSet> sets, Evaluation& evaluation);

}  // namespace oddnote::evaluating
