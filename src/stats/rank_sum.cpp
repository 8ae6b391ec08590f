#include "stats/rank_sum.hpp"

#include <cmath>
#include <vector>

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::stats {

RankSum rank_sum_test(std::span<const double> x, std::span<const double> y) {
  std::vector<double> pooled(x.begin(), x.end());
  pooled.insert(pooled.end(), y.begin(), y.end());
  const std::vector<double> rank = ranks(pooled);
  const double spread = deviation(rank);
  if (x.empty() || y.empty() || spread == 0) return {};

  // Under the null hypothesis the ranks of x are drawn from the pooled ones without replacement.
  const auto x_count = static_cast<double>(x.size());
  const auto y_count = static_cast<double>(y.size());
  const double error = spread * std::sqrt(y_count / (x_count * (x_count + y_count)));
  const double z = (mean(std::span(rank).first(x.size())) - mean(rank)) / error;
  return {z, 2 * normal_cdf(-std::abs(z))};
}

}  // namespace oddnote::stats
