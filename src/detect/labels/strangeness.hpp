#pragma once

#include "detect/labels/ballot.hpp"
#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// How much worse each example fits each label on its ballot than that label's members do, in robust
/// standard deviations. The fits are those of `centre_fit` and `neighbour_fit`.
Matrix strangeness(const Examples& examples, const Ballot& ballot, const Matrix& centre_fit,
                   const Matrix& neighbour_fit);

/// The probability that an item this strange to a label does not belong to it.
double stranger_probability(double strangeness);

}  // namespace oddnote::detect::labels
