// Runs methods on claims whose truth is known.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "evaluate/subject.hpp"
#include "oddnote/options.hpp"
#include "stats/metrics.hpp"

namespace oddnote::evaluating {

/// What the detectors are told, and which of it is wrong.
struct Trial {
  std::vector<Claim> claims;  ///< the subject's own, in their order, some perhaps under another label
  std::vector<bool> wrong;
};

/// What one method made of some trials. The arrays hold their claims end to end.
struct Outcome {
  std::string method;  ///< with its number of neighbours, if it takes one
  std::string features;
  std::vector<double> scores;  ///< a claim that was not judged has the lowest of all
  std::vector<bool> flagged;
  std::vector<bool> wrong;
  std::vector<stats::Confusion> counts;  ///< per trial
  std::vector<double> aucs;              ///< per trial
  std::size_t restored = 0;              ///< caught claims whose first suggestion is the subject's own label
  bool suggests = false;                 ///< the method suggests labels at all
};

/// Runs each method of each view on each trial, through the scan's own `judge_part`.
///
/// As in the paper, `knn` and `lof` stand for their best number of neighbours from 1 to 20, by AUC. They keep
/// their usual number where nothing is wrong or the sweep would be slow. A method that refuses the subject
/// is left out with a note.
std::vector<Outcome> run_trials(const Subject& subject, const std::vector<Trial>& trials,
                                const Options& options, std::vector<std::string>& notes);

}  // namespace oddnote::evaluating
