#include "stats/distributions.hpp"

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace oddnote::stats {
namespace {

// Boost would work in long double, which is several times slower and differs between processors.
using InDouble = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Normal = boost::math::normal_distribution<double, InDouble>;
using Student = boost::math::students_t_distribution<double, InDouble>;

}  // namespace

double normal_cdf(double x) { return boost::math::cdf(Normal(), x); }

double normal_quantile(double probability) { return boost::math::quantile(Normal(), probability); }

double logistic(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

double student_quantile(double probability, double freedom) {
  return boost::math::quantile(Student(freedom), probability);
}

}  // namespace oddnote::stats
