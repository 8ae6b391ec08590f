// Measures of how well each example fits each of its candidate labels. All leave out the example's
// cohort. Each returns a row per example and a column per slot, in which higher is a better fit.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "detect/labels/candidates.hpp"
#include "detect/labels/examples.hpp"
#include "detect/labels/space.hpp"
#include "linalg/nearest.hpp"

namespace oddnote::detect::labels {

/// What the classifiers look at.
struct TrainingSet {
  const Examples& examples;
  const Matrix& points;          ///< per item
  std::span<const float> trust;  ///< per example: its weight, above 0 and at most 1
  const Candidates& candidates;
};

/// Minus the log of the squared distance to the label's centre.
Matrix centre_fit(const TrainingSet& training, const Centres& centres);

/// The same for single examples, with any set of them `held_out` that leaves some of each label.
class HeldOutCentres {
 public:
  HeldOutCentres(const TrainingSet& training, const Centres& centres, const Indices& held_out);

  float fit(std::size_t example, std::size_t label) const;

 private:
  struct Centre {
    std::vector<float> mean;
    double weight = 0;
  };

  const TrainingSet& training_;
  const Centres& centres_;
  std::map<std::size_t, Centre> changed_;  ///< by label
};

struct Neighbourhood {
  static constexpr std::size_t kListed = 5;

  Matrix fit;  ///< minus the log of the mean squared distance to the label's nearest trusted members
  std::vector<Near> nearest;  ///< `kListed` examples for each example, under any of its candidate labels
  std::vector<float> scales;  ///< per example: by how much distances to it were stretched

  std::span<const Near> of(std::size_t example) const {
    return std::span(nearest).subspan(example * kListed, kListed);
  }
};

/// Some points are near to everything. The `earlier` neighbourhood, if there is one, shows which, and
/// distances to them are stretched.
Neighbourhood neighbour_fit(const TrainingSet& training, const Neighbourhood* earlier);

/// The same for a few examples at a time, by a search of at most about a thousand members of a label.
class HeldOutNeighbours {
 public:
  HeldOutNeighbours(const TrainingSet& training, std::span<const float> scales);

  /// `held_out` is ascending.
  std::vector<float> fit(const Indices& some, std::size_t label, const Indices& held_out) const;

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

/// Kernel ridge regression of the label's indicator: near 0 outside the label, compressed above.
Matrix regression_fit(const TrainingSet& training, std::uint64_t seed);

}  // namespace oddnote::detect::labels
