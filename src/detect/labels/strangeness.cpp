#include "detect/labels/strangeness.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr float kCentreShare = 0.5F;
// The spread is read above the median only, since near copies make a long tail below it.
constexpr double kUpperQuantile = 0.8;
constexpr double kUpperQuantileOfNormal = 0.8416;
constexpr double kPooledStrength = 20.0;  // members that the spread of all labels together counts as
constexpr double kSmallestSpread = 0.1;   // in log squared distance: 5% further is never a deviation
constexpr double kDoubtMembers = 4.0;     // widens the spread where few members fix the median
constexpr double kEvenStrangeness = 5.0;  // where a stranger is as likely as a member
constexpr double kStrangenessSlope = 2.0;

double upper_spread(const std::vector<double>& centred) {
  return stats::quantile(centred, kUpperQuantile) / kUpperQuantileOfNormal;
}

}  // namespace

Matrix strangeness(const Examples& examples, const Ballot& ballot, const Matrix& centre_fit,
                   const Matrix& neighbour_fit) {
  Matrix distances(examples.size(), ballot.width);
  add_scaled(distances.values, centre_fit.values, -kCentreShare);
  add_scaled(distances.values, neighbour_fit.values, kCentreShare - 1);

  std::vector<double> medians;
  std::vector<double> spreads;
  std::vector<double> pooled;
  for (const Indices& members : examples.members) {
    std::vector<double> own;
    for (const std::size_t e : members) own.push_back(distances(e, 0));
    medians.push_back(stats::median(own));
    for (double& value : own) pooled.push_back(value -= medians.back());
    spreads.push_back(upper_spread(own));
  }
  const double pooled_spread = upper_spread(pooled);
  for (std::size_t label = 0; label < spreads.size(); ++label) {
    const double size = examples.members[label].size();
    const double spread = std::lerp(pooled_spread, spreads[label], size / (size + kPooledStrength));
    spreads[label] = std::max(spread, kSmallestSpread) * (1 + kDoubtMembers / (size * size));
  }
  for (std::size_t k = 0; k < distances.values.size(); ++k) {
    const std::size_t label = ballot.labels[k];
    distances.values[k] = static_cast<float>((distances.values[k] - medians[label]) / spreads[label]);
  }
  return distances;
}

double stranger_probability(double strangeness) {
  return 1 / (1 + std::exp(kStrangenessSlope * (kEvenStrangeness - strangeness)));
}

}  // namespace oddnote::detect::labels
