#include "stats/rules.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::stats {
namespace {

// A smaller spread is rounding: equal values that were summed in different orders.
constexpr double kNoSpread = 1e-9;

std::vector<double> distances_below(std::span<const double> values, double centre, double spread) {
  std::vector<double> distances(values.size());
  if (spread < kNoSpread) return distances;
  std::ranges::transform(values, distances.begin(), [&](double value) { return (centre - value) / spread; });
  return distances;
}

double spread_about_median(std::span<const double> values) {
  if (const double spread = mad(values); spread >= kNoSpread) return spread;
  const double centre = median(values);
  double sum = 0;
  for (const double value : values) sum += std::abs(value - centre);
  return sum / double(values.size());
}

double grubbs_limit(double count, double level) {
  const double t = student_quantile(level / count, count - 2);
  return (count - 1) / std::sqrt(count) * std::sqrt(t * t / (count - 2 + t * t));
}

}  // namespace

std::string_view rule_name(Rule rule) {
  constexpr std::array<std::string_view, kRules.size()> kNames = {"threshold", "z-score", "grubbs", "mad",
                                                                  "percentile"};
  return kNames[static_cast<std::size_t>(rule)];
}

std::vector<double> extremity(Rule rule, std::span<const double> values) {
  const auto count = double(values.size());
  switch (rule) {
    case Rule::threshold:
      return distances_below(values, 1, 1);
    case Rule::z_score:
      return distances_below(values, mean(values), deviation(values) * std::sqrt((count - 1) / count));
    case Rule::grubbs:
      return distances_below(values, mean(values), deviation(values));
    case Rule::mad:
      return distances_below(values, median(values), spread_about_median(values));
    case Rule::percentile:
      break;
  }
  return distances_below(ranks(values), count, count - 1);
}

std::vector<bool> low_outliers(Rule rule, double cut, std::span<const double> values) {
  assert(values.size() >= 3);
  std::vector<bool> flags(values.size());
  if (rule == Rule::threshold || rule == Rule::percentile) {
    const double limit = rule == Rule::threshold ? cut : quantile(values, cut / 100);
    for (std::size_t k = 0; k < flags.size(); ++k) flags[k] = values[k] < limit - kNoSpread;
    return flags;
  }
  const std::vector<double> statistic = extremity(rule, values);
  const double limit = rule == Rule::grubbs ? std::max(grubbs_limit(double(values.size()), cut),
                                                       std::ranges::max(statistic) - kNoSpread)
                                            : cut;
  for (std::size_t k = 0; k < flags.size(); ++k) flags[k] = statistic[k] > limit;
  return flags;
}

}  // namespace oddnote::stats
