#include "detect/labels/outlyingness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "dsp/kernels.hpp"
#include "linalg/nearest.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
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

// A far item whose neighbours within the label are far too is of a second variety, such as a phrase among
// single notes. So it is measured from its neighbours: from the second least far, as one may be there by
// chance.
constexpr std::size_t kVarietyNeighbours = 6;
constexpr std::size_t kMostFarCompared = 512;
constexpr std::size_t kMostUsualCompared = 256;
constexpr double kFarOutlyingness = 2.0;
constexpr double kVarietyStart = 1.0;
constexpr double kVarietySlope = 1.5;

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
      distance_spreads_(examples.label_count()),
      own_(examples.size()),
      probabilities_(examples.size()) {
  measure_columns(examples, seed);
  std::vector<double> distances(examples.size());
  parallel_for(examples.size(),
               [&](std::size_t e) { distances[e] = distance(examples.item[e], examples.label[e]); });
  std::vector<double> excesses = distances;  // over the usual distance, as a share of it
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
    for (const std::size_t e : examples.members[label])
      own_[e] = static_cast<float>((distances[e] - usual_distances_[label]) / distance_spreads_[label]);
  }
  parallel_for(examples.label_count(), [&](std::size_t label) { find_outliers(examples, label, seed); });
}

std::vector<float> Outlyingness::deviations(std::size_t item, std::size_t label) const {
  const std::span<const float> values = features_.row(item);
  std::vector<float> sizes(values.size());
  for (std::size_t c = 0; c < values.size(); ++c) {
    const float size = std::abs(values[c] - medians_(label, c)) * slopes_(label, c);
    sizes[c] = size < kFarthest ? size : kFarthest;
  }
  dsp::log(sizes, 1, sizes);
  return sizes;
}

double Outlyingness::distance(std::size_t item, std::size_t label) const {
  const std::vector<float> sizes = deviations(item, label);
  return std::pow(dsp::dot(sizes, sizes) + 0.1, kDistancePower);
}

Matrix Outlyingness::signed_deviations(const Examples& examples, std::span<const std::size_t> some) const {
  Matrix points(some.size(), features_.columns);
  for (std::size_t r = 0; r < points.rows; ++r) {
    const std::size_t item = examples.item[some[r]];
    const std::size_t label = examples.label[some[r]];
    const std::vector<float> sizes = deviations(item, label);
    for (std::size_t c = 0; c < points.columns; ++c)
      points(r, c) = std::copysign(sizes[c], features_(item, c) - medians_(label, c));
  }
  return points;
}

void Outlyingness::find_outliers(const Examples& examples, std::size_t label, std::uint64_t seed) {
  const auto set = [&](std::size_t e, double outlyingness) {
    probabilities_[e] =
        static_cast<float>(stats::logistic(kOutlyingnessSlope * (outlyingness - kEvenOutlyingness)));
  };
  Indices far;
  Indices usual;
  for (const std::size_t e : examples.members[label]) {
    set(e, own_[e]);
    (own_[e] > kFarOutlyingness ? far : usual).push_back(e);
  }
  if (far.size() < kVarietyNeighbours) return;
  Random random(seed, label);
  Indices compared = picked(far, random.sample(far.size(), kMostFarCompared));
  for (const std::size_t k : random.sample(usual.size(), kMostUsualCompared)) compared.push_back(usual[k]);
  const NearestIndex index(signed_deviations(examples, compared));
  const std::vector<Near> nearest = index.find(
      signed_deviations(examples, far), all_below(far.size()),
      {kVarietyNeighbours, compared.size(), picked(examples.cohort, far), picked(examples.cohort, compared)});
  for (std::size_t k = 0; k < far.size(); ++k) {
    std::array<float, kVarietyNeighbours> around{};
    for (std::size_t n = 0; n < around.size(); ++n) {
      const Near near = nearest[k * around.size() + n];
      if (near.found()) around[n] = own_[compared[near.index]];
    }
    set(far[k], own_[far[k]] - kVarietySlope * std::max(order_statistic(around, 1) - kVarietyStart, 0.0));
  }
}

float Outlyingness::operator()(std::size_t item, std::size_t label) const {
  return static_cast<float>((distance(item, label) - usual_distances_[label]) / distance_spreads_[label]);
}

}  // namespace oddnote::detect::labels
