#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "detect/labels/noise_model.hpp"

namespace oddnote::detect::labels {

/// A softmax over the candidates: a weighted sum of the classifiers, plus for each label a bias and an extra
/// weight on the first classifier.
class Calibration {
 public:
  static constexpr std::size_t kMostClassifiers = 4;

  Calibration(const Examples& examples, const Candidates& candidates,
              std::span<const BaseScores> classifiers);

  /// The probability of each slot from the features alone.
  Matrix predict() const;
  /// One Newton step from `probabilities.predicted`, which `predict` gave, towards `probabilities.posterior`.
  void improve(const Probabilities& probabilities);
  /// Minus the log prior of the labels' own terms.
  double penalty() const;

 private:
  using Vector = std::array<double, kMostClassifiers>;
  struct Slope {
    Vector gradient{};
    std::array<Vector, kMostClassifiers> curvature{};
  };

  Slope prior_slope() const;
  void add_slope(const Probabilities& probabilities, std::size_t example, Slope& slope) const;
  void improve_weights(const Probabilities& probabilities);
  void improve_labels(const Probabilities& probabilities);

  const Candidates* candidates_;
  std::span<const BaseScores> classifiers_;
  double own_precision_;
  Vector weights_{};
  struct Own {
    float bias = 0;
    float weight = 0;
    float usual_fit = 0;  ///< of its members; the weight acts on the difference, so as not to shift the bias
  };
  std::vector<Own> labels_;
};

}  // namespace oddnote::detect::labels
