// Measurements and findings that concern whole labels.
#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "detect/labels/calibration.hpp"

namespace oddnote::detect::labels {

inline constexpr std::size_t kSmallestCluster = 6;  // so many alike make a variety of their label
inline constexpr double kLargestClusterShare = 0.35;

inline constexpr double kPooledStrength = 20;  // members that a statistic of the whole collection counts as

inline double towards_pooled(double own, double pooled, double members) {
  return std::lerp(pooled, own, members / (members + kPooledStrength));
}

/// The standard error of an area under the ROC curve, where two samples of these sizes do not differ.
inline double auc_error(double size, double other_size) {
  return std::sqrt((1 / size + 1 / other_size) / 12);
}

/// Per label: whether the features tell its items from the rest, as they do not for a licence among genres.
/// The classifiers have left out each example's `group`.
std::vector<bool> informative_labels(const Examples& examples, const Candidates& candidates,
                                     std::span<const BaseScores> classifiers,
                                     std::span<const std::size_t> group);

/// Two labels that the features cannot tell from each other, though they can tell them from the rest.
struct Overlap {
  std::size_t label = 0;
  std::size_t other_label = 0;
  double separation = 0;  ///< the area under the ROC curve between them
};

/// `predicted` is the probability of each slot from the features alone.
std::vector<Overlap> find_overlaps(const Examples& examples, const Candidates& candidates,
                                   const Matrix& predicted, const std::vector<bool>& informative);
LabelJudgement describe(const Examples& examples, const Overlap& overlap);

/// Gives each label that has no cluster yet a tight one that sits apart from its other items, if `points`
/// show one. The clusters are in order of label.
void add_clusters_in(const Matrix& points, const Examples& examples, std::vector<LabelJudgement>& clusters);

}  // namespace oddnote::detect::labels
