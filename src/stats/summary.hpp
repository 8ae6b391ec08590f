// Summary statistics. Values must not be NaN.
#pragma once

#include <span>
#include <vector>

namespace oddnote::stats {

/// 0 for no values.
double mean(std::span<const double> values);

/// The sample standard deviation, with n - 1 below the line. 0 for fewer than two values.
double deviation(std::span<const double> values);

/// Interpolates linearly between order statistics, as NumPy does. `share` is from 0 to 1; needs a value.
double quantile(std::span<const double> values, double share);

/// Needs a value.
double median(std::span<const double> values);

/// The median absolute deviation from the median, unscaled. Needs a value.
double mad(std::span<const double> values);

/// Ranks from 1, the smallest first. Equal values share the mean of their ranks.
std::vector<double> ranks(std::span<const double> values);

/// Pearson's correlation. 0 if either side is constant.
double pearson(std::span<const double> x, std::span<const double> y);

/// Spearman's rank correlation. 0 if either side is constant.
double spearman(std::span<const double> x, std::span<const double> y);

}  // namespace oddnote::stats
