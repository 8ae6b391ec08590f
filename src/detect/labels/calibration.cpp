#include "detect/labels/calibration.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <mutex>

#include "linalg/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

// Priors. The classifiers' proportions are much the same everywhere; their common scale is not.
constexpr double kProportionPrecision = 1.0;
constexpr double kScalePrecision = 0.02;
constexpr double kBiasPrecision = 1.0;

constexpr double kLongestStep = 3.0;
constexpr double kLabelDamping = 0.6;  // all labels move at once, each as if the others stood still
constexpr int kSolverSweeps = 100;

}  // namespace

Calibration::Calibration(const Examples& examples, const Candidates& candidates,
                         std::span<const BaseScores> classifiers)
    : candidates_(&candidates),
      classifiers_(classifiers),
      own_precision_(std::pow(classifiers[0].label_leeway, -2)),
      labels_(examples.label_count()) {
  assert(classifiers.size() <= kMostClassifiers);
  for (std::size_t w = 0; w < classifiers.size(); ++w) weights_[w] = classifiers[w].usual_weight;
  for (std::size_t e = 0; e < examples.size(); ++e) {
    labels_[examples.label[e]].usual_fit +=
        classifiers[0].fit(e, 0) / examples.members[examples.label[e]].size();
  }
}

Matrix Calibration::predict() const {
  const std::size_t width = candidates_->width;
  Matrix shares(candidates_->multiplicity.rows, width);
  for_tiles(shares.rows, [&](std::size_t begin, std::size_t end) {
    const auto part = [&](auto& values) {
      return std::span(values).subspan(begin * width, (end - begin) * width);
    };
    const std::span<float> tile = part(shares.values);
    const std::span<const float> multiplicity = part(candidates_->multiplicity.values);
    for (std::size_t k = begin * width; k < end * width; ++k) {
      const Own& own = labels_[candidates_->labels[k]];
      shares.values[k] = own.bias + own.weight * (classifiers_[0].fit.values[k] - own.usual_fit);
    }
    for (std::size_t w = 0; w < classifiers_.size(); ++w) {
      add_scaled(tile, part(classifiers_[w].fit.values), static_cast<float>(weights_[w]));
    }
    for (std::size_t e = begin; e < end; ++e) {
      float best = shares(e, 0);
      for (std::size_t s = 1; s < width; ++s)
        best = std::max(best, candidates_->multiplicity(e, s) > 0 ? shares(e, s) : best);
      for (float& value : shares.row(e)) value = std::max(best - value, 0.0F);
    }
    decay(tile, -1);
    for (std::size_t k = 0; k < tile.size(); ++k) tile[k] *= multiplicity[k];
    for (std::size_t e = begin; e < end; ++e) {
      float sum = 0;
      for (const float value : shares.row(e)) sum += value;
      for (float& value : shares.row(e)) value *= 1 / sum;
    }
  });
  return shares;
}

void Calibration::improve(const Probabilities& probabilities) {
  improve_weights(probabilities);
  improve_labels(probabilities);
}

double Calibration::penalty() const {
  double sum = 0;
  for (const Own& own : labels_)
    sum += kBiasPrecision * own.bias * own.bias + own_precision_ * own.weight * own.weight;
  return sum / 2;
}

Calibration::Slope Calibration::prior_slope() const {
  double square = 0;
  for (const BaseScores& classifier : classifiers_)
    square += classifier.usual_weight * classifier.usual_weight;
  Slope slope;
  for (std::size_t a = 0; a < classifiers_.size(); ++a) {
    for (std::size_t b = 0; b < classifiers_.size(); ++b) {
      const double along = classifiers_[a].usual_weight * classifiers_[b].usual_weight / square;
      slope.curvature[a][b] = kScalePrecision * along + kProportionPrecision * ((a == b ? 1 : 0) - along);
      slope.gradient[a] -= slope.curvature[a][b] * (weights_[b] - classifiers_[b].usual_weight);
    }
  }
  return slope;
}

void Calibration::add_slope(const Probabilities& probabilities, std::size_t example, Slope& slope) const {
  const std::span<const float> predicted = probabilities.predicted.row(example);
  const std::span<const float> posterior = probabilities.posterior.row(example);
  std::array<std::array<float, Candidates::kMostSlots>, kMostClassifiers> centred;
  for (std::size_t a = 0; a < classifiers_.size(); ++a) {
    const std::span<const float> fit = classifiers_[a].fit.row(example);
    float mean = 0;
    float gradient = 0;
    for (std::size_t s = 0; s < fit.size(); ++s) mean += predicted[s] * fit[s];
    for (std::size_t s = 0; s < fit.size(); ++s) gradient += posterior[s] * (centred[a][s] = fit[s] - mean);
    slope.gradient[a] += gradient;
    for (std::size_t b = 0; b <= a; ++b) {
      float curvature = 0;
      for (std::size_t s = 0; s < fit.size(); ++s) curvature += predicted[s] * centred[a][s] * centred[b][s];
      slope.curvature[b][a] = slope.curvature[a][b] += curvature;
    }
  }
}

void Calibration::improve_weights(const Probabilities& probabilities) {
  std::map<std::size_t, Slope> parts;  // in order, so that rounding ignores the thread count
  std::mutex guard;
  for_tiles(probabilities.posterior.rows, [&](std::size_t begin, std::size_t end) {
    Slope part;
    for (std::size_t e = begin; e < end; ++e) add_slope(probabilities, e, part);
    const std::lock_guard lock(guard);
    parts[begin] = part;
  });
  Slope slope = prior_slope();
  const std::size_t count = classifiers_.size();
  for (const auto& [begin, part] : parts) {
    for (std::size_t a = 0; a < count; ++a) {
      slope.gradient[a] += part.gradient[a];
      for (std::size_t b = 0; b < count; ++b) slope.curvature[a][b] += part.curvature[a][b];
    }
  }
  // No weight may turn negative: leaving an example out lowers its own label's fit a little, and a negative
  // weight would read the claim from that.
  Vector step{};
  for (int sweep = 0; sweep < kSolverSweeps; ++sweep) {
    for (std::size_t a = 0; a < count; ++a) {
      double residual = slope.gradient[a];
      for (std::size_t b = 0; b < count; ++b) residual -= slope.curvature[a][b] * step[b];
      step[a] = std::max(step[a] + residual / slope.curvature[a][a], -weights_[a]);
    }
  }
  double longest = kLongestStep;
  for (const double length : step) longest = std::max(longest, std::abs(length));
  for (std::size_t a = 0; a < count; ++a) weights_[a] += step[a] * kLongestStep / longest;
}

void Calibration::improve_labels(const Probabilities& probabilities) {
  struct Sums {
    double bias_gradient = 0;
    double weight_gradient = 0;
    double bias_curvature = kBiasPrecision;
    double weight_curvature = 0;
    double shared_curvature = 0;
  };
  std::vector<Sums> all(labels_.size(), {.weight_curvature = own_precision_});
  for (std::size_t k = 0; k < candidates_->labels.size(); ++k) {
    const float predicted = probabilities.predicted.values[k];
    const float surprise = probabilities.posterior.values[k] - predicted;
    const float variance = predicted * (1 - predicted);
    const float fit = classifiers_[0].fit.values[k] - labels_[candidates_->labels[k]].usual_fit;
    Sums& sums = all[candidates_->labels[k]];
    sums.bias_gradient += surprise;
    sums.weight_gradient += surprise * fit;
    sums.bias_curvature += variance;
    sums.weight_curvature += variance * fit * fit;
    sums.shared_curvature += variance * fit;
  }
  const auto damped = [](double step) {
    return static_cast<float>(kLabelDamping * std::clamp(step, -1.0, 1.0));
  };
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    Own& own = labels_[label];
    const Sums& sums = all[label];
    const double bias = sums.bias_gradient - kBiasPrecision * own.bias;
    const double weight = sums.weight_gradient - own_precision_ * own.weight;
    const double determinant =
        sums.bias_curvature * sums.weight_curvature - sums.shared_curvature * sums.shared_curvature;
    own.bias += damped((sums.weight_curvature * bias - sums.shared_curvature * weight) / determinant);
    own.weight += damped((sums.bias_curvature * weight - sums.shared_curvature * bias) / determinant);
  }
}

}  // namespace oddnote::detect::labels
