#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "detect/labels/whole_labels.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr double kSmallestClusterShare = 0.02;
// A cluster's mean squared distance from the rest's centre is at least so many times the rest's own, and its
// own mean squared spread is at most that.
constexpr double kApartness = 1.65;
constexpr double kLeastGap = 4.3;  // deviations between the centres; halving one normal cloud gives about 3

// A part of a label, and the squared distance to each item of the label from the part's mean without it.
struct Side {
  Indices rows;
  std::vector<double> distances;

  Side(const Matrix& points, Indices part) : rows(std::move(part)) {
    const std::vector<float> mean = mean_of_rows(points, rows);
    for (std::size_t r = 0; r < points.rows; ++r) distances.push_back(squared_distance(points.row(r), mean));
    const double size = rows.size();
    for (const std::size_t r : rows) distances[r] *= size > 1 ? std::pow(size / (size - 1), 2) : 1;
    for (double& distance : distances) distance /= 1 + 1 / size;  // the mean of a few is itself off the mark
  }

  double mean_distance(const Indices& some) const {
    double sum = 0;
    for (const std::size_t r : some) sum += distances[r];
    return sum / some.size();
  }
};

// How far apart the two sides lie along the line through their means, in deviations along that line.
double gap_between(const Side& cluster, const Side& rest) {
  const auto places = [&](const Indices& rows) {
    std::vector<double> along;
    for (const std::size_t r : rows) along.push_back(rest.distances[r] - cluster.distances[r]);
    return along;
  };
  const std::vector<double> inside = places(cluster.rows);
  const std::vector<double> outside = places(rest.rows);
  return 2 * (stats::mean(inside) - stats::mean(outside)) /
         (stats::deviation(inside) + stats::deviation(outside) + 1e-9);
}

std::optional<LabelJudgement> judge_cluster(const Side& cluster, const Side& rest) {
  const std::size_t size = cluster.rows.size();
  const std::size_t total = size + rest.rows.size();
  if (size < kSmallestCluster || size < kSmallestClusterShare * total) return std::nullopt;
  const double usual = rest.mean_distance(rest.rows);
  const double apart = rest.mean_distance(cluster.rows);
  const double gap = gap_between(cluster, rest);
  if (apart <= kApartness * usual || cluster.mean_distance(cluster.rows) > kApartness * usual ||
      gap < kLeastGap * (1 + 1.0 * kSmallestCluster / size)) {  // a few points fall apart by chance
    return std::nullopt;
  }
  return LabelJudgement{
      Kind::label_cluster,
      0,
      0,
      cluster.rows,
      1 - usual / apart,
      fmt::format("{} of its {} items lie close together, apart from the others, which are only "
                  "{:.0f}% as far from their own centre",
                  size, total, 100 * std::sqrt(usual / apart))};
}

// Two-means, started from one far item against all.
std::optional<LabelJudgement> grow_cluster(const Matrix& points, const Side& all, std::size_t seed) {
  Side cluster(points, {seed});
  Side rest = all;
  for (int round = 0; round < kRounds / 2; ++round) {
    Indices inside;
    Indices outside;
    // From a single item the allowance for error is large, so the first round takes in the nearest only.
    const double reach = round == 0 ? 2 : 1;
    for (std::size_t r = 0; r < points.rows; ++r) {
      (reach * cluster.distances[r] < rest.distances[r] ? inside : outside).push_back(r);
    }
    if (inside.empty() || inside.size() > kLargestClusterShare * points.rows) return std::nullopt;
    if (inside == cluster.rows) break;
    cluster = Side(points, std::move(inside));
    rest = Side(points, std::move(outside));
  }
  return judge_cluster(cluster, rest);
}

std::optional<LabelJudgement> cluster_of(const Matrix& points) {
  if (kLargestClusterShare * points.rows < kSmallestCluster) return std::nullopt;
  const Side all(points, all_below(points.rows));
  Indices order = all.rows;
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t r) { return all.distances[r]; });
  // The very farthest items may be lone strays, so the seeds step inwards.
  const std::size_t step = std::max<std::size_t>(2, kSmallestClusterShare * points.rows);
  for (std::size_t k = 0; k + 2 < kSmallestCluster; ++k) {
    if (auto cluster = grow_cluster(points, all, order[k * step])) return cluster;
  }
  return std::nullopt;
}

// The cluster of `label` in this view, as items. One that lies nearer to the rest of its label than to
// any other label is a variety of it, such as the crossed sevens among handwritten digits.
std::optional<LabelJudgement> foreign_cluster(const Examples& examples, std::size_t label, const Matrix& view,
                                              const Centres& centres) {
  const Indices items = examples.items_of(examples.members[label]);
  std::optional<LabelJudgement> cluster = cluster_of(gather(view, items));
  if (!cluster) return cluster;
  cluster->label = cluster->other_label = examples.given_label[label];
  cluster->items = picked(items, cluster->items);
  const std::vector<float> mean = mean_of_rows(view, cluster->items);
  const double rest_share = 1 - static_cast<double>(cluster->items.size()) / items.size();
  const double to_rest = squared_distance(mean, centres.means.row(label)) / (rest_share * rest_share);
  bool foreign = examples.label_count() == 1;
  for (std::size_t other = 0; other < examples.label_count() && !foreign; ++other) {
    foreign = other != label && to_rest > squared_distance(mean, centres.means.row(other));
  }
  return foreign ? cluster : std::nullopt;
}

}  // namespace

void add_clusters_in(const Matrix& points, const Examples& examples, std::vector<LabelJudgement>& clusters) {
  const Centres centres = label_centres(points, examples, std::vector<float>(examples.size(), 1));
  std::vector<std::optional<LabelJudgement>> found(examples.label_count());
  parallel_for(found.size(), [&](std::size_t label) {
    if (!std::ranges::binary_search(clusters, examples.given_label[label], {}, &LabelJudgement::label))
      found[label] = foreign_cluster(examples, label, points, centres);
  });
  for (auto& cluster : found) {
    if (cluster) clusters.push_back(std::move(*cluster));
  }
  std::ranges::sort(clusters, {}, &LabelJudgement::label);
}

}  // namespace oddnote::detect::labels
