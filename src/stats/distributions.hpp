// The standard normal, logistic and Student-t distributions. A `probability` lies strictly between 0 and 1,
// and `freedom`, the degrees of freedom, is positive.
#pragma once

namespace oddnote::stats {

double normal_cdf(double x);
double normal_quantile(double probability);

/// The probability that has these log-odds.
double logistic(double log_odds);

double student_quantile(double probability, double freedom);

}  // namespace oddnote::stats
