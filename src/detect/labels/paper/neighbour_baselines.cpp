#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/parallel.hpp"
#include "detect/labels/paper/baselines.hpp"
#include "linalg/kernels.hpp"
#include "oddnote/error.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::lu {
namespace {

constexpr double kPlantedShare = 0.05;
constexpr std::size_t kMaxLabelRows = 50000;  // every pair within a label is measured
constexpr double kLeastReach = 1e-10;         // keeps the density of identical rows finite

// Distance and row, nearest first.
using NearRows = std::vector<std::pair<float, std::size_t>>;

std::vector<NearRows> nearest_within_labels(const Sample& sample, std::size_t k) {
  std::vector<std::vector<std::size_t>> members(sample.label_count());
  for (std::size_t row = 0; row < sample.size(); ++row) members[sample.labels[row]].push_back(row);
  for (const auto& rows : members) {
    if (rows.size() <= kMaxLabelRows) continue;
    throw Error(fmt::format("a label has {} items, and knn and lof take at most {}; use auto", rows.size(),
                            kMaxLabelRows));
  }

  std::vector<NearRows> nearest(sample.size());
  parallel_for(sample.size(), [&](std::size_t row) {
    const std::vector<std::size_t>& mates = members[sample.labels[row]];
    NearRows all;
    all.reserve(mates.size());
    for (const std::size_t mate : mates) {
      if (mate == row) continue;
      all.emplace_back(linalg::squared_distance(sample.features.row(row), sample.features.row(mate)), mate);
    }
    nearest[row].resize(std::min(k, all.size()));
    std::ranges::partial_sort_copy(all, nearest[row]);
    for (auto& [distance, mate] : nearest[row]) distance = std::sqrt(distance);
  });
  return nearest;
}

// For each row, the mean of `term(distance, mate)` over its nearest rows.
template <class Term>
std::vector<double> mean_over_nearest(const std::vector<NearRows>& nearest, Term term) {
  std::vector<double> means(nearest.size());
  for (std::size_t row = 0; row < nearest.size(); ++row) {
    for (const auto& [distance, mate] : nearest[row]) means[row] += term(distance, mate);
    means[row] /= static_cast<double>(nearest[row].size());
  }
  return means;
}

}  // namespace

std::vector<Judgement> flag_worst_share(const std::vector<double>& scores) {
  const double cut = stats::quantile(scores, 1 - kPlantedShare);
  std::vector<Judgement> judgements(scores.size());
  for (std::size_t row = 0; row < scores.size(); ++row) {
    judgements[row].score = scores[row];
    judgements[row].flagged = scores[row] > cut;
  }
  return judgements;
}

std::vector<Judgement> judge_by_knn(const Sample& sample, std::size_t k) {
  const std::vector<NearRows> nearest = nearest_within_labels(sample, k);
  return flag_worst_share(mean_over_nearest(nearest, [](float distance, std::size_t) { return distance; }));
}

std::vector<Judgement> judge_by_lof(const Sample& sample, std::size_t k) {
  const std::vector<NearRows> nearest = nearest_within_labels(sample, k);
  const std::vector<double> reach = mean_over_nearest(nearest, [&](float distance, std::size_t mate) {
    return std::max(distance, nearest[mate].back().first) + kLeastReach;
  });
  std::vector<double> factors =
      mean_over_nearest(nearest, [&](float, std::size_t mate) { return 1 / reach[mate]; });
  for (std::size_t row = 0; row < factors.size(); ++row) factors[row] *= reach[row];
  return flag_worst_share(factors);
}

}  // namespace oddnote::detect::lu
