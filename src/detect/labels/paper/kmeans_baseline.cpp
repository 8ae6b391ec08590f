#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "detect/labels/paper/baselines.hpp"
#include "linalg/kernels.hpp"

namespace oddnote::detect::lu {
namespace {

constexpr int kMaxLloydRounds = 300;

// A cluster that has lost all its rows keeps its centre.
void move_centres(const Matrix& features, const std::vector<std::size_t>& clusters, Matrix& centres) {
  std::vector<double> sums(centres.values.size());
  std::vector<double> counts(centres.rows);
  for (std::size_t row = 0; row < features.rows; ++row) {
    counts[clusters[row]] += 1;
    for (std::size_t c = 0; c < features.columns; ++c) {
      sums[clusters[row] * features.columns + c] += features(row, c);
    }
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double count = counts[i / features.columns];
    if (count > 0) centres.values[i] = static_cast<float>(sums[i] / count);
  }
}

// The squared distance to the nearest centre but `skipped`, and that centre.
std::pair<float, std::size_t> nearest_centre(std::span<const float> row, const Matrix& centres,
                                             std::size_t skipped) {
  std::pair<float, std::size_t> best = {std::numeric_limits<float>::infinity(), 0};
  for (std::size_t centre = 0; centre < centres.rows; ++centre) {
    if (centre != skipped)
      best = std::min(best, {linalg::squared_distance(row, centres.row(centre)), centre});
  }
  return best;
}

std::vector<std::size_t> run_lloyd(const Sample& sample, Matrix& centres) {
  std::vector<std::size_t> clusters = sample.labels;
  for (int round = 0; round < kMaxLloydRounds; ++round) {
    move_centres(sample.features, clusters, centres);
    const std::vector<std::size_t> before = clusters;
    parallel_for(sample.size(), [&](std::size_t row) {
      clusters[row] = nearest_centre(sample.features.row(row), centres, centres.rows).second;
    });
    if (clusters == before) break;
  }
  return clusters;
}

// Each cluster's commonest label, with its share of the cluster.
std::vector<LabelShare> cluster_majorities(const Sample& sample, const std::vector<std::size_t>& clusters) {
  std::map<std::pair<std::size_t, std::size_t>, double> counts;
  std::vector<double> sizes(sample.label_count());
  for (std::size_t row = 0; row < sample.size(); ++row) {
    counts[{clusters[row], sample.labels[row]}] += 1;
    sizes[clusters[row]] += 1;
  }
  std::vector<LabelShare> majorities(sample.label_count());
  for (const auto& [key, count] : counts) {
    const auto [cluster, label] = key;
    const double share = count / sizes[cluster];
    if (share > majorities[cluster].probability) majorities[cluster] = {label, share};
  }
  return majorities;
}

}  // namespace

std::vector<Judgement> judge_by_kmeans(const Sample& sample) {
  Matrix centres(sample.label_count(), sample.features.columns);
  const std::vector<std::size_t> clusters = run_lloyd(sample, centres);

  std::vector<double> scores(sample.size());
  parallel_for(sample.size(), [&](std::size_t row) {
    const std::span<const float> values = sample.features.row(row);
    const double own = std::sqrt(linalg::squared_distance(values, centres.row(sample.labels[row])));
    const double other = std::sqrt(nearest_centre(values, centres, sample.labels[row]).first);
    scores[row] = own > 0 ? own / (own + other) : 0;
  });

  std::vector<Judgement> judgements = flag_worst_share(scores);
  const std::vector<LabelShare> majorities = cluster_majorities(sample, clusters);
  for (std::size_t row = 0; row < sample.size(); ++row) {
    const LabelShare& majority = majorities[clusters[row]];
    Judgement& judgement = judgements[row];
    judgement.fits_other = majority.label != sample.labels[row];
    judgement.flagged = judgement.flagged && judgement.fits_other;
    if (judgement.fits_other) judgement.suggestions = {majority};
  }
  return judgements;
}

}  // namespace oddnote::detect::lu
