#pragma once

#include <span>

#include "detect/labels/ballot.hpp"
#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// One view's scores, a row per example and a column per slot of the ballot.
struct Witness {
  const Matrix& fit;
  double usual_weight = 0;     ///< log-odds per unit of fit; the collection's own labels refine it
  double label_leeway = 0.05;  ///< of the first witness: the prior deviation of one label's weight from that
};

/// Probabilities that each slot holds the true label, a row per example.
struct Beliefs {
  Matrix unseen;  ///< from the features alone
  Matrix told;    ///< given the claim as well
};

/// Fits, to the claims themselves, how far to believe each witness and how labels go wrong: at random, or,
/// where that predicts the claims clearly better, more often between some pairs of labels than others.
/// Takes at most four witnesses; each label weighs the first in its own way, since labels differ in breadth.
Beliefs weigh_witnesses(const Examples& examples, const Ballot& ballot, std::span<const Witness> witnesses);

}  // namespace oddnote::detect::labels
