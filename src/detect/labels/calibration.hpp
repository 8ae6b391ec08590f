#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "detect/labels/noise_model.hpp"

namespace oddnote::detect::labels {

/// A softmax over the ballot: a weighted sum of the witnesses, plus a bias for each label.
class Calibration {
 public:
  static constexpr std::size_t kMostWitnesses = 3;

  Calibration(const Examples& examples, const Ballot& ballot, std::span<const Witness> witnesses);

  /// The probability of each slot from the features alone.
  Matrix predict() const;
  /// One Newton step from `beliefs.unseen`, which `predict` gave, towards `beliefs.told`.
  void improve(const Beliefs& beliefs);
  /// Minus the log prior of the biases.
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
  void improve_biases(const Beliefs& beliefs);

  const Ballot* ballot_;
  std::span<const Witness> witnesses_;
  Vector weights_{};
  std::vector<float> biases_;
};

}  // namespace oddnote::detect::labels
