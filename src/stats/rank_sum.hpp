#pragma once

#include <span>

namespace oddnote::stats {

struct RankSum {
  double z = 0;  ///< positive when `x` tends to be the larger
  double p = 1;  ///< two-sided
};

/// Wilcoxon's rank-sum test of two independent samples, by the normal approximation with the correction
/// for ties and none for continuity.
RankSum rank_sum_test(std::span<const double> x, std::span<const double> y);

}  // namespace oddnote::stats
