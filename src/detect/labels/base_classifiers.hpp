// Three measures of how well each example fits each of its candidate labels. All leave out the example's
// cohort. Each returns a row per example and a column per slot, in which higher is a better fit.
#pragma once

#include <cstdint>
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

struct Neighbourhood {
  static constexpr std::size_t kListed = 5;

  Matrix fit;  ///< minus the log of the mean squared distance to the label's nearest trusted members
  std::vector<Near> nearest;  ///< `kListed` examples for each example, under any of its candidate labels

  std::span<const Near> of(std::size_t example) const {
    return std::span(nearest).subspan(example * kListed, kListed);
  }
};

/// Some points are near to everything. The `earlier` neighbourhood, if there is one, shows which, and
/// distances to them are stretched.
Neighbourhood neighbour_fit(const TrainingSet& training, const Neighbourhood* earlier);

/// Kernel ridge regression of the label's indicator: near 0 outside the label, compressed above.
Matrix regression_fit(const TrainingSet& training, std::uint64_t seed);

}  // namespace oddnote::detect::labels
