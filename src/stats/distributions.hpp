// The standard normal and Student-t distributions. A `probability` lies strictly between 0 and 1, and
// `freedom`, the degrees of freedom, is positive.
#pragma once

namespace oddnote::stats {

double normal_cdf(double x);
double normal_quantile(double probability);

double student_quantile(double probability, double freedom);

}  // namespace oddnote::stats
