#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "detect/labels/candidates.hpp"
#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// One classifier's scores, a row per example and a column per candidate.
struct BaseScores {
  Matrix fit;
  double usual_weight = 0;  ///< log-odds per unit of fit; the collection's own labels refine it
  /// Of the first classifier: the prior deviation of one label's weight from that. Labels differ in breadth.
  double label_leeway = 0.05;
  double most_weight = std::numeric_limits<double>::infinity();
  bool from_features = true;
};

/// The log-odds by the classifiers that read the features, at their usual weights.
Matrix usual_sum(std::span<const BaseScores> classifiers);

/// Probabilities that each slot holds the true label, a row per example.
struct Probabilities {
  Matrix predicted;  ///< from the features alone
  Matrix posterior;  ///< given the claim as well
};

/// A softmax over the candidates: a weighted sum of the classifiers, plus for each label a bias and an extra
/// weight on the first classifier.
class Calibration {
 public:
  static constexpr std::size_t kMostClassifiers = 5;

  Calibration(const Examples& examples, const Candidates& candidates,
              std::span<const BaseScores> classifiers);

  /// The probability of each slot from the features alone.
  Matrix predict() const;
  /// One Newton step from `probabilities.predicted`, which `predict` gave, towards `probabilities.posterior`.
  void improve(const Probabilities& probabilities);
  /// How much worse than is usual in its label the first classifier fits each example, in deviations.
  std::vector<float> shortfalls() const;
  /// Minus the log prior of the common scale and of the labels' own terms.
  double penalty() const;

 private:
  using Vector = std::array<double, kMostClassifiers>;
  struct Slope {
    Vector gradient{};
    std::array<Vector, kMostClassifiers> curvature{};
  };

  double usual_square() const;
  double scale_excess() const;
  double scale_precision() const;
  Slope prior_slope() const;
  void add_slope(const Probabilities& probabilities, std::size_t example, Slope& slope) const;
  void improve_weights(const Probabilities& probabilities);
  void improve_labels(const Probabilities& probabilities);

  std::span<const float> example_weights_;
  const Candidates* candidates_;
  std::span<const BaseScores> classifiers_;
  double own_precision_;
  bool clear_cut_;
  Vector weights_{};
  struct Own {
    float bias = 0;
    float weight = 0;
    float usual_fit = 0;  ///< of its members; the weight acts on the difference, so as not to shift the bias
  };
  std::vector<Own> labels_;
};

}  // namespace oddnote::detect::labels
