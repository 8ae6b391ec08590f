#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "detect/labels/noise_model.hpp"

namespace oddnote::detect::labels {

/// A softmax over the ballot: a weighted sum of the witnesses, plus for each label a bias and an extra
/// weight on the first witness.
class Calibration {
 public:
  static constexpr std::size_t kMostWitnesses = 4;

  Calibration(const Examples& examples, const Ballot& ballot, std::span<const Witness> witnesses);

  /// The probability of each slot from the features alone.
  Matrix predict() const;
  /// One Newton step from `beliefs.unseen`, which `predict` gave, towards `beliefs.told`.
  void improve(const Beliefs& beliefs);
  /// Minus the log prior of the labels' own terms.
  double penalty() const;

 private:
  using Vector = std::array<double, kMostWitnesses>;
  struct Slope {
    Vector gradient{};
    std::array<Vector, kMostWitnesses> curvature{};
  };

  Slope prior_slope() const;
  void add_slope(const Beliefs& beliefs, std::size_t example, Slope& slope) const;
  void improve_weights(const Beliefs& beliefs);
  void improve_labels(const Beliefs& beliefs);

  const Ballot* ballot_;
  std::span<const Witness> witnesses_;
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
