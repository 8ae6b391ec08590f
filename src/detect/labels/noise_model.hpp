#pragma once

#include <span>

#include "detect/labels/candidates.hpp"
#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// One view's scores, a row per example and a column per candidate.
struct BaseScores {
  const Matrix& fit;
  double usual_weight = 0;  ///< log-odds per unit of fit; the collection's own labels refine it
  double label_leeway =
      0.05;  ///< of the first classifier: the prior deviation of one label's weight from that
};

/// Probabilities that each slot holds the true label, a row per example.
struct Probabilities {
  Matrix predicted;  ///< from the features alone
  Matrix posterior;  ///< given the claim as well
};

/// Fits, to the claims themselves, how far to believe each classifier and how labels go wrong: at random, or,
/// where that predicts the claims clearly better, more often between some pairs of labels than others.
/// Takes at most four classifiers; each label weighs the first in its own way, since labels differ in
/// breadth.
Probabilities infer_true_labels(const Examples& examples, const Candidates& candidates,
                                std::span<const BaseScores> classifiers);

}  // namespace oddnote::detect::labels
