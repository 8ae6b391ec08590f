#include "detect/labels/outlyingness.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/whole_labels.hpp"
#include "dsp/kernels.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr double kTailShare = 0.1;  // of the mean deviation: a column that is mostly one value has a spread
constexpr double kKnee = 0.8;  // in spreads; past it a deviation counts by its log, so no one column rules
constexpr double kSmallestSpread = 0.03;  // of the usual size
constexpr double kDoubtMembers = 1.7;     // widens the spread where few members fix the medians

// A standard deviation from the upper quartile alone, since near copies make a long tail below the median.
double upper_spread(std::span<const double> centred) {
  return stats::quantile(centred, 3.0 / 4) / stats::normal_quantile(3.0 / 4);
}

// Reorders `values`.
float order_statistic(std::span<float> values, std::size_t rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

}  // namespace

std::vector<float> Outlyingness::Label::deviations(std::span<const float> row) const {
  std::vector<float> sizes(row.size());
  for (std::size_t c = 0; c < row.size(); ++c) {
    const float size = std::abs(row[c] - medians[c]) * slopes[c];
    sizes[c] = size < 1 / kLeastChance ? size : 1 / kLeastChance;
  }
  dsp::log(sizes, 1, sizes);
  for (std::size_t c = 0; c < row.size(); ++c) sizes[c] = std::copysign(sizes[c], row[c] - medians[c]);
  return sizes;
}

// The fourth root makes a sum of squares nearly normal.
double Outlyingness::Label::size(std::span<const float> row) const {
  const std::vector<float> sizes = deviations(row);
  return std::sqrt(std::sqrt(dsp::dot(sizes, sizes) + kTailShare));
}

void Outlyingness::measure_columns(const FeatureRows& features, const Examples& examples,
                                   std::uint64_t seed) {
  Matrix spreads(features.columns, labels_.size());  // halved, so that no difference overflows
  Matrix tails = spreads;
  parallel_for(labels_.size(), [&](std::size_t label) {
    const Indices& members = examples.members[label];
    const Indices sample = picked(members, Random(seed, label).sample(members.size(), kSample / 4));
    Matrix columns = transposed(features.gather(examples.items_of(sample)));
    labels_[label].slopes.resize(columns.rows);
    for (std::size_t c = 0; c < columns.rows; ++c) {
      const std::span<float> values = columns.row(c);
      const float median = labels_[label].medians.emplace_back(order_statistic(values, values.size() / 2));
      for (float& value : values)
        tails(c, label) += (value = std::abs(value / 2 - median / 2)) / values.size();
      spreads(c, label) = order_statistic(values, values.size() / 2);
    }
  });
  parallel_for(features.columns, [&](std::size_t c) {
    const std::vector<double> own(spreads.row(c).begin(), spreads.row(c).end());
    const std::vector<double> tail(tails.row(c).begin(), tails.row(c).end());
    const double pooled = stats::median(own) + kTailShare * stats::mean(tail);
    for (std::size_t label = 0; label < own.size() && pooled > 0; ++label) {
      const double spread = 2 * towards_pooled(own[label], pooled, examples.members[label].size());
      labels_[label].slopes[c] = std::min<double>(1 / (kKnee * spread), std::numeric_limits<float>::max());
    }
  });
}

void Outlyingness::measure_sizes(const FeatureRows& features, const Examples& examples,
                                 std::vector<float>& own) {
  std::vector<double> sizes(examples.size());
  parallel_for(sizes.size(), [&](std::size_t e) {
    sizes[e] = labels_[examples.label[e]].size(features.row(examples.item[e]));
  });
  std::vector<double> excesses = sizes;  // over the usual size, as a share of it
  std::vector<double> usual;
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    const auto members =
        std::span(excesses).subspan(examples.members[label][0], examples.members[label].size());
    labels_[label].usual = usual.emplace_back(stats::median(members));
    for (double& value : members) value = value / usual.back() - 1;
    labels_[label].spread = upper_spread(members);
  }
  const double pooled = upper_spread(excesses);
  const double overall = stats::median(usual);
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    const double members = examples.members[label].size();
    double& spread = labels_[label].spread;
    // A few strays in a small label must not widen its spread, and so hide each other.
    const double widest = pooled * (1 + members / (members + kPooledStrength) / 4);
    spread = std::max(towards_pooled(std::min(spread, widest), pooled, members), kSmallestSpread);
    // A label made mostly of copies has a usual size near 0, which is no measure for its other items.
    spread *= std::max(usual[label], overall) * (1 + kDoubtMembers / std::max(members - 2, 1.0));
    for (const std::size_t e : examples.members[label]) own.push_back((sizes[e] - usual[label]) / spread);
  }
}

Outlyingness::Outlyingness(const FeatureRows& features, const Examples& examples,
                           const LabelParameters& parameters, std::uint64_t seed, std::vector<float>& own)
    : labels_(examples.label_count()) {
  measure_columns(features, examples, seed);
  measure_sizes(features, examples, own);
  parallel_for(labels_.size(), [&](std::size_t label) {
    std::array<Indices, 2> far_and_usual;
    for (const std::size_t e : examples.members[label])
      far_and_usual[2 * own[e] > parameters.outlier_distance ? 0 : 1].push_back(e);
    if (far_and_usual[0].size() < kSmallestCluster) return;
    Random random(seed, label);
    for (const Indices& some : far_and_usual) {
      for (const std::size_t e : picked(some, random.sample(some.size(), kSample / 4)))
        labels_[label].members.push_back(
            {examples.cohort[e], own[e], labels_[label].deviations(features.row(examples.item[e]))});
    }
  });
}

float Outlyingness::distance(std::span<const float> row, std::size_t label) const {
  return static_cast<float>((labels_[label].size(row) - labels_[label].usual) / labels_[label].spread);
}

// A far row whose neighbours within the label are far too is of a second variety, such as a phrase among
// single notes. So it is measured from its neighbours: from the second least far, as one may be there by
// chance.
double Outlyingness::probability(const FeatureRows& features, std::size_t item, std::size_t label,
                                 float distance, std::size_t cohort,
                                 const LabelParameters& parameters) const {
  const std::vector<Member>& members = labels_[label].members;
  if (!members.empty() && 2 * distance > parameters.outlier_distance) {
    const std::vector<float> deviations = labels_[label].deviations(features.row(item));
    std::array<Near, kSmallestCluster> nearest;
    for (std::uint32_t m = 0; m < members.size(); ++m) {
      if (members[m].cohort != cohort)
        keep_nearest(nearest, {m, squared_distance(deviations, members[m].deviations)});
    }
    std::array<float, kSmallestCluster> around{};
    for (std::size_t n = 0; n < around.size() && nearest[n].found(); ++n)
      around[n] = members[nearest[n].index].distance;
    if (const float variety = order_statistic(around, 1); variety > 1)
      distance -= std::min(variety, 2 * (variety - 1));
  }
  return stats::logistic(parameters.outlier_slope * (distance - parameters.outlier_distance));
}

}  // namespace oddnote::detect::labels
