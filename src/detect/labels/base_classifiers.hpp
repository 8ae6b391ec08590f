// Measures of how well each example fits each of its candidate labels. All leave out the example's
// cohort. Each returns a row per example and a column per slot, in which higher is a better fit.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "detect/labels/candidates.hpp"

namespace oddnote::detect::labels {

inline constexpr std::size_t kNeighbours = 4;   // per label: one twin alone cannot carry an example
inline constexpr float kDistanceFloor = 0.02F;  // an exact copy is no stronger evidence than a close relative

/// What the classifiers look at.
struct TrainingSet {
  const Examples& examples;
  const Matrix& points;          ///< per item
  std::span<const float> trust;  ///< per example: its weight, above 0 and at most 1
  const Candidates& candidates;
  std::span<const std::size_t> cohort = examples.cohort;  ///< per example: what is left out with it
};

/// Minus the log of the squared distance to a centre, whose members' trust adds up to `weight`.
float closeness_to_centre(std::span<const float> point, std::span<const float> mean, float weight);
Matrix centre_fit(const TrainingSet& training, const Centres& centres);

/// The same for single examples, with any set of them `held_out`.
class HeldOutCentres {
 public:
  HeldOutCentres(const TrainingSet& training, const Centres& centres, const Indices& held_out);

  float fit(std::size_t example, std::size_t label) const;

 private:
  struct Centre {
    std::vector<float> mean;
    float weight = 0;
  };

  const TrainingSet& training_;
  const Centres& centres_;
  std::map<std::size_t, Centre> changed_;  ///< by label
};

/// Minus the log of the mean squared distance to those found.
float closeness_to_neighbours(std::span<const Near> nearest);
/// The members of a label that serve as neighbours: the trusted ones, or all if too few are.
Indices references_of(const TrainingSet& training, std::size_t label);

struct Neighbourhood {
  Matrix fit;                 ///< by the label's nearest references
  std::vector<Near> nearest;  ///< those: `kNeighbours` examples for each slot of each example

  std::span<const Near> of(std::size_t example, std::size_t slot) const {
    return std::span(nearest).subspan((example * fit.columns + slot) * kNeighbours, kNeighbours);
  }
  /// Per example: a factor for distances to it, which is large for a hub, a point that is near to everything.
  std::vector<float> hub_scales() const;
};

/// `scales` is per example, or empty.
Neighbourhood find_neighbours(const TrainingSet& training, std::span<const float> scales = {});
/// Only the fit. If `asked` lists examples, only those get a result.
Matrix neighbour_fit(const TrainingSet& training, std::span<const float> scales,
                     std::span<const std::size_t> asked = {});

/// The same for a few examples at a time, by a search of a sample of each label.
class HeldOutNeighbours {
 public:
  HeldOutNeighbours(const TrainingSet& training, std::span<const float> scales);

  /// The mean over `some`. `held_out` is ascending.
  double fit(const Indices& some, std::size_t label, const Indices& held_out) const;

 private:
  struct References {
    Indices examples;
    PackedMatrix points;
  };

  const TrainingSet& training_;
  std::span<const float> scales_;
  std::vector<References> labels_;
};

/// The share of the example's groups that is under the label, averaged over the groupings.
Matrix group_fit(const TrainingSet& training, std::span<const Partition> groupings);

/// A fitted kernel ridge regression, for new points.
struct KernelModel {
  Matrix landmarks;
  Matrix coefficients;  ///< per label and landmark

  /// As `regression_fit`, for each label.
  std::vector<float> fit(std::span<const float> point) const;
};

/// Kernel ridge regression of the label's indicator: near 0 outside the label, compressed above.
Matrix regression_fit(const TrainingSet& training, std::uint64_t seed, KernelModel* kept = nullptr);

/// The same regression of a number, given per example, where all examples have one label.
std::vector<float> predict_numbers(const TrainingSet& training, std::span<const float> targets,
                                   std::uint64_t seed);

}  // namespace oddnote::detect::labels
