#include "detect/labels/outlyingness.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kMostMembersRead = 256;
constexpr double kPooledStrength = 20.0;  // members that a spread over all labels counts as
constexpr double kColumnQuantile = 0.6;   // of the absolute deviations, taken as a column's spread
constexpr double kTailShare = 0.1;  // of the mean deviation: a column that is mostly one value has a spread
constexpr double kKnee = 0.65;  // in spreads; past it a deviation counts by its log, so no one column rules
constexpr float kFarthest = 1e6F;
constexpr double kDistancePower = 0.25;  // makes a sum of squares nearly normal
// The spread of distances is read above the median only, since near copies make a long tail below it.
constexpr double kUpperQuantile = 0.75;
constexpr double kUpperQuantileOfNormal = 0.6745;
constexpr double kWidestSpread =
    1.15;  // of the pooled one: a few strays in a small label must not hide each other
constexpr double kSmallestSpread = 0.03;   // of the usual distance
constexpr double kDoubtMembers = 1.7;      // widens the spread where few members fix the medians
constexpr double kEvenOutlyingness = 4.5;  // where an outlier is as likely as a member
constexpr double kOutlyingnessSlope = 6.0;

double upper_spread(std::span<const double> centred) {
  return stats::quantile(centred, kUpperQuantile) / kUpperQuantileOfNormal;
}

double towards_pooled(double own, double pooled, double members) {
  return std::lerp(pooled, own, members / (members + kPooledStrength));
}

// Reorders `values`.
float order_statistic(std::span<float> values, std::size_t rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

}  // namespace

void Outlyingness::measure_columns(const Examples& examples, std::uint64_t seed) {
  Matrix spreads(features_.columns, examples.label_count());
  Matrix tails = spreads;
  parallel_for(examples.label_count(), [&](std::size_t label) {
    const Indices& members = examples.members[label];
    const Indices sample = picked(members, Random(seed, label).sample(members.size(), kMostMembersRead));
    Matrix columns = transposed(gather(features_, examples.items_of(sample)));
    for (std::size_t c = 0; c < columns.rows; ++c) {
      const std::span<float> values = columns.row(c);
      const float median = medians_(label, c) = order_statistic(values, values.size() / 2);
      for (float& value : values)
        tails(c, label) += (value = std::abs(value / 2 - median / 2)) / values.size();
      spreads(c, label) = order_statistic(values, static_cast<std::size_t>(kColumnQuantile * values.size()));
    }
  });
  parallel_for(features_.columns, [&](std::size_t c) {
    const std::vector<double> own(spreads.row(c).begin(), spreads.row(c).end());
    const std::vector<double> tail(tails.row(c).begin(), tails.row(c).end());
    const double pooled = stats::median(own) + kTailShare * stats::mean(tail);
    for (std::size_t label = 0; label < own.size() && pooled > 0; ++label) {
      const double spread =
          2 * towards_pooled(own[label], pooled, examples.members[label].size());  // was halved
      slopes_(label, c) = static_cast<float>(std::min(1 / (kKnee * spread), 1e30));
    }
  });
}

Outlyingness::Outlyingness(const Matrix& features, const Examples& examples, std::uint64_t seed)
    : features_(features),
      medians_(examples.label_count(), features.columns),
      slopes_(medians_),
      usual_distances_(examples.label_count()),
      distance_spreads_(examples.label_count()) {
  measure_columns(examples, seed);
  std::vector<double> excesses(examples.size());  // over the usual distance, as a share of it
  parallel_for(examples.size(),
               [&](std::size_t e) { excesses[e] = distance(examples.item[e], examples.label[e]); });
  for (std::size_t label = 0; label < examples.label_count(); ++label) {
    const auto own = std::span(excesses).subspan(examples.members[label][0], examples.members[label].size());
    usual_distances_[label] = stats::median(own);
    for (double& value : own) value = value / usual_distances_[label] - 1;
    distance_spreads_[label] = upper_spread(own);
  }
  const double pooled = upper_spread(excesses);
  const double overall = stats::median(usual_distances_);
  for (std::size_t label = 0; label < examples.label_count(); ++label) {
    const double members = examples.members[label].size();
    const double own = std::min(distance_spreads_[label], kWidestSpread * pooled);
    const double share = std::max(towards_pooled(own, pooled, members), kSmallestSpread);
    // A label made mostly of copies has a usual distance near 0, which is no measure for its other items.
    distance_spreads_[label] =
        share * std::max(usual_distances_[label], overall) * (1 + kDoubtMembers / std::max(members - 2, 1.0));
  }
}

double Outlyingness::distance(std::size_t item, std::size_t label) const {
  const std::span<const float> values = features_.row(item);
  std::vector<float> deviations(values.size());
  for (std::size_t c = 0; c < values.size(); ++c) {
    const float deviation = std::abs(values[c] - medians_(label, c)) * slopes_(label, c);
    deviations[c] = deviation < kFarthest ? deviation : kFarthest;
  }
  dsp::log(deviations, 1, deviations);
  return std::pow(dsp::dot(deviations, deviations) + 0.1, kDistancePower);
}

float Outlyingness::operator()(std::size_t item, std::size_t label) const {
  return static_cast<float>((distance(item, label) - usual_distances_[label]) / distance_spreads_[label]);
}

double outlier_probability(double outlyingness) {
  return 1 / (1 + std::exp(kOutlyingnessSlope * (kEvenOutlyingness - outlyingness)));
}

}  // namespace oddnote::detect::labels
