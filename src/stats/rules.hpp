// Extreme-value rules: which of a few values are too low to belong with the rest.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace oddnote::stats {

/// Each rule looks at the low side only. What its cut means:
enum class Rule : std::uint8_t {
  threshold,   ///< a value below the cut
  z_score,     ///< more than that many population deviations below the mean
  grubbs,      ///< the lowest value, if Grubbs's one-sided test rejects it at that significance level
  mad,         ///< more than that many median absolute deviations (unscaled) below the median
  percentile,  ///< below that percentile of the values, from 0 to 100
};
inline constexpr std::array kRules = {Rule::threshold, Rule::z_score, Rule::grubbs, Rule::mad,
                                      Rule::percentile};

std::string_view rule_name(Rule rule);

/// How extreme each value is by the rule's own statistic; higher is further below the rest. In the order of
/// `Rule`: one minus the value, its z-score, Grubbs's G, its distance in MADs, and the share of values above
/// it. If more than half of the values are equal, the mean absolute deviation stands in for their MAD of 0.
std::vector<double> extremity(Rule rule, std::span<const double> values);

/// Which values the rule flags at `cut`. Needs three values.
std::vector<bool> low_outliers(Rule rule, double cut, std::span<const double> values);

}  // namespace oddnote::stats
