#include "detect/labels/calibration.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <mutex>

#include "linalg/kernels.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
// Priors. The classifiers' proportions are much the same everywhere; their common scale is not.
constexpr double kProportionPrecision = 1.0;
constexpr double kScalePrecision = 0.02;
constexpr double kBiasPrecision = 1.0;
// Where labels lie far apart, and about equally far, a vague classifier predicts the claims as well as a
// sharp one with errors. So a scale below the usual is resisted if nearly every item is clearly nearest to
// one label.
constexpr double kClearScalePrecision = 1.0;
constexpr double kClearLead = 3.5;   // the median log-odds of the best label over the next
constexpr double kClearShare = 0.5;  // of that, which nine in ten items reach

constexpr double kLongestStep = 3.0;
constexpr double kLabelDamping = 0.6;  // all labels move at once, each as if the others stood still
constexpr int kSolverSweeps = 100;

bool is_clear_cut(const Candidates& candidates, std::span<const BaseScores> classifiers) {
  const Matrix fit = usual_sum(classifiers);
  std::vector<double> leads;
  for (std::size_t e = 0; e < fit.rows; ++e) {
    std::array<Near, 2> best;
    for (std::uint32_t slot = 0; slot < fit.columns; ++slot) {
      if (candidates.multiplicity(e, slot) == 1) keep_nearest(best, {slot, -fit(e, slot)});
    }
    if (best[1].found()) leads.push_back(best[1].distance - best[0].distance);
  }
  if (leads.empty()) return false;
  const double usual = stats::median(leads);
  return usual > kClearLead && stats::quantile(leads, 0.1) > kClearShare * usual;
}

}  // namespace

Matrix usual_sum(std::span<const BaseScores> classifiers) {
  Matrix sum(classifiers[0].fit.rows, classifiers[0].fit.columns);
  for (const BaseScores& classifier : classifiers) {
    if (classifier.from_features)
      add_scaled(sum.values, classifier.fit.values, static_cast<float>(classifier.usual_weight));
  }
  return sum;
}

Calibration::Calibration(const Examples& examples, const Candidates& candidates,
                         std::span<const BaseScores> classifiers)
    : example_weights_(examples.weight),
      candidates_(&candidates),
      classifiers_(classifiers),
      own_precision_(std::pow(classifiers[0].label_leeway, -2)),
      clear_cut_(is_clear_cut(candidates, classifiers)),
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

std::vector<float> Calibration::shortfalls() const {
  const Matrix& fit = classifiers_[0].fit;
  std::vector<float> gaps(fit.rows);
  std::vector<double> squares(labels_.size(), 1e-12);
  std::vector<double> sizes(labels_.size());
  for (std::size_t e = 0; e < fit.rows; ++e) {
    const std::size_t label = candidates_->label(e, 0);
    gaps[e] = labels_[label].usual_fit - fit(e, 0);
    squares[label] += gaps[e] * gaps[e];
    ++sizes[label];
  }
  for (std::size_t e = 0; e < fit.rows; ++e) {
    const std::size_t label = candidates_->label(e, 0);
    gaps[e] *= static_cast<float>(std::sqrt(sizes[label] / squares[label]));
  }
  return gaps;
}

double Calibration::usual_square() const {
  double square = 0;
  for (const BaseScores& classifier : classifiers_)
    square += classifier.usual_weight * classifier.usual_weight;
  return square;
}

double Calibration::scale_excess() const {
  double along = 0;
  for (std::size_t w = 0; w < classifiers_.size(); ++w)
    along += classifiers_[w].usual_weight * (weights_[w] - classifiers_[w].usual_weight);
  return along / std::sqrt(usual_square());
}

double Calibration::scale_precision() const {
  return clear_cut_ && scale_excess() <= 0 ? kClearScalePrecision : kScalePrecision;
}

double Calibration::penalty() const {
  double sum = scale_precision() * std::pow(scale_excess(), 2);
  for (const Own& own : labels_)
    sum += kBiasPrecision * own.bias * own.bias + own_precision_ * own.weight * own.weight;
  return sum / 2;
}

Calibration::Slope Calibration::prior_slope() const {
  const double square = usual_square();
  Slope slope;
  for (std::size_t a = 0; a < classifiers_.size(); ++a) {
    for (std::size_t b = 0; b < classifiers_.size(); ++b) {
      const double along = classifiers_[a].usual_weight * classifiers_[b].usual_weight / square;
      slope.curvature[a][b] = scale_precision() * along + kProportionPrecision * ((a == b ? 1 : 0) - along);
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
    slope.gradient[a] += example_weights_[example] * gradient;
    for (std::size_t b = 0; b <= a; ++b) {
      float curvature = 0;
      for (std::size_t s = 0; s < fit.size(); ++s) curvature += predicted[s] * centred[a][s] * centred[b][s];
      slope.curvature[b][a] = slope.curvature[a][b] += example_weights_[example] * curvature;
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
      step[a] = std::clamp(step[a] + residual / slope.curvature[a][a], -weights_[a],
                           classifiers_[a].most_weight - weights_[a]);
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
    const float weight = example_weights_[k / candidates_->width];
    const float surprise = weight * (probabilities.posterior.values[k] - predicted);
    const float variance = weight * predicted * (1 - predicted);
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
