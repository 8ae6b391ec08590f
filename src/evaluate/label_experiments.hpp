// The experiments of Lu et al., which suit any labelled collection.
#pragma once

#include <vector>

#include "evaluate/subject.hpp"
#include "oddnote/evaluate.hpp"

namespace oddnote::evaluating {

/// Tables 1 and 2 and Figure 1: how well each method finds planted wrong labels.
void find_planted_faults(const Subject& subject, const EvaluateOptions& options, Evaluation& evaluation);

/// Tables 3 and 4: how well each method finds the items marked in `mislabelled`.
void find_known_faults(const Subject& subject, const std::vector<bool>& mislabelled, const Options& options,
                       Evaluation& evaluation);

/// How much each method flags when nothing is planted.
void count_false_alarms(const Subject& subject, const Options& options, Evaluation& evaluation);

}  // namespace oddnote::evaluating
