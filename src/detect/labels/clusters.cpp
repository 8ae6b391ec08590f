#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/parallel.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kSmallestCluster = 5;
constexpr double kSmallestClusterShare = 0.02;
constexpr double kLargestClusterShare = 0.35;
// In squared distance from the centre of the rest, against the rest's own. Exceeded by the nearest member.
constexpr double kLeastApartness = 2.5;
constexpr double kLoosestCluster = 1.0;  // its spread against that of the rest
constexpr std::size_t kClusterSeeds = 4;
constexpr int kClusterRounds = 5;

// A part of a label, and the squared distance from its mean to each item of the label.
struct Side {
  Indices rows;
  std::vector<float> distances;

  Side(const Matrix& points, Indices part) : rows(std::move(part)) {
    const std::vector<float> mean = mean_of_rows(points, rows);
    for (std::size_t r = 0; r < points.rows; ++r) distances.push_back(squared_distance(points.row(r), mean));
  }

  double spread() const {
    double sum = 0;
    for (const std::size_t r : rows) sum += distances[r];
    return sum / (rows.size() - 1);
  }
};

// Two-means, started from one far item against all.
std::optional<LabelJudgement> grow_cluster(const Matrix& points, const Side& all, std::size_t seed) {
  Side cluster(points, {seed});
  Side rest = all;
  for (int round = 0; round < kClusterRounds; ++round) {
    Indices inside;
    Indices outside;
    for (std::size_t r = 0; r < points.rows; ++r) {
      (cluster.distances[r] < rest.distances[r] ? inside : outside).push_back(r);
    }
    if (inside.empty() || inside.size() > kLargestClusterShare * points.rows) return std::nullopt;
    if (inside == cluster.rows) break;
    cluster = Side(points, std::move(inside));
    rest = Side(points, std::move(outside));
  }
  const std::size_t size = cluster.rows.size();
  if (size < kSmallestCluster || size < kSmallestClusterShare * points.rows) return std::nullopt;
  float nearest = rest.distances[cluster.rows[0]];
  for (const std::size_t r : cluster.rows) nearest = std::min(nearest, rest.distances[r]);
  std::size_t as_far = 0;  // a tail of the rest reaches as far as its tip, and is no cluster
  for (const std::size_t r : rest.rows) as_far += rest.distances[r] * 1.25F > nearest ? 1 : 0;
  if (nearest <= kLeastApartness * rest.spread() || cluster.spread() > kLoosestCluster * rest.spread() ||
      as_far > size / 4) {
    return std::nullopt;
  }
  const double closeness = std::sqrt(rest.spread() / nearest);
  return LabelJudgement{Kind::label_cluster, 0, 0, cluster.rows, 1 - closeness * closeness,
                        fmt::format("{} of its {} items lie close together, and the others are on average only "
                                    "{:.0f}% as far from their own centre as the nearest of these",
                                    size, points.rows, 100 * closeness)};
}

std::optional<LabelJudgement> cluster_of(const Matrix& points) {
  if (kLargestClusterShare * points.rows < kSmallestCluster) return std::nullopt;
  const Side all(points, all_below(points.rows));
  Indices order = all.rows;
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t r) { return all.distances[r]; });
  // The very farthest items may be lone strays, so the seeds step inwards: ranks 0, 2, 4 and so on.
  const std::size_t step = std::max<std::size_t>(2, points.rows / 50);
  for (std::size_t k = 0; k < kClusterSeeds; ++k) {
    if (auto cluster = grow_cluster(points, all, order[k * step])) return cluster;
  }
  return std::nullopt;
}

}  // namespace

std::vector<LabelJudgement> find_clusters(const Examples& examples, const Matrix& points) {
  std::vector<std::optional<LabelJudgement>> clusters(examples.label_count());
  parallel_for(clusters.size(), [&](std::size_t label) {
    const Indices items = examples.items_of(examples.members[label]);
    auto& cluster = clusters[label] = cluster_of(gather(points, items));
    if (!cluster) return;
    cluster->label = cluster->other_label = examples.given_label[label];
    for (std::size_t& row : cluster->items) row = items[row];
  });
  std::vector<LabelJudgement> found;
  for (auto& cluster : clusters) {
    if (cluster) found.push_back(std::move(*cluster));
  }
  return found;
}

}  // namespace oddnote::detect::labels
