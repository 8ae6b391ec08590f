#include "detect/labels/calibration.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <mutex>

#include "detect/labels/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

// Priors. The witnesses' proportions are much the same everywhere; their common scale is not.
constexpr double kProportionPrecision = 1.0;
constexpr double kScalePrecision = 0.02;
constexpr double kBiasPrecision = 1.0;

constexpr double kLongestStep = 3.0;
constexpr double kLabelDamping = 0.6;  // all labels move at once, each as if the others stood still
constexpr int kSolverSweeps = 100;

}  // namespace

Calibration::Calibration(const Examples& examples, const Ballot& ballot, std::span<const Witness> witnesses)
    : ballot_(&ballot),
      witnesses_(witnesses),
      own_precision_(std::pow(witnesses[0].label_leeway, -2)),
      labels_(examples.label_count()) {
  assert(witnesses.size() <= kMostWitnesses);
  for (std::size_t w = 0; w < witnesses.size(); ++w) weights_[w] = witnesses[w].usual_weight;
  for (std::size_t e = 0; e < examples.size(); ++e) {
    labels_[examples.label[e]].usual_fit +=
        witnesses[0].fit(e, 0) / examples.members[examples.label[e]].size();
  }
}

Matrix Calibration::predict() const {
  const std::size_t width = ballot_->width;
  Matrix shares(ballot_->stands_for.rows, width);
  for_tiles(shares.rows, [&](std::size_t begin, std::size_t end) {
    const auto part = [&](auto& values) {
      return std::span(values).subspan(begin * width, (end - begin) * width);
    };
    const std::span<float> tile = part(shares.values);
    const std::span<const float> stands_for = part(ballot_->stands_for.values);
    for (std::size_t k = begin * width; k < end * width; ++k) {
      const Own& own = labels_[ballot_->labels[k]];
      shares.values[k] = own.bias + own.weight * (witnesses_[0].fit.values[k] - own.usual_fit);
    }
    for (std::size_t w = 0; w < witnesses_.size(); ++w) {
      add_scaled(tile, part(witnesses_[w].fit.values), static_cast<float>(weights_[w]));
    }
    for (std::size_t e = begin; e < end; ++e) {
      float best = shares(e, 0);
      for (std::size_t s = 1; s < width; ++s)
        best = std::max(best, ballot_->stands_for(e, s) > 0 ? shares(e, s) : best);
      for (float& value : shares.row(e)) value = std::max(best - value, 0.0F);
    }
    decay(tile, -1);
    for (std::size_t k = 0; k < tile.size(); ++k) tile[k] *= stands_for[k];
    for (std::size_t e = begin; e < end; ++e) {
      float sum = 0;
      for (const float value : shares.row(e)) sum += value;
      for (float& value : shares.row(e)) value *= 1 / sum;
    }
  });
  return shares;
}

void Calibration::improve(const Beliefs& beliefs) {
  improve_weights(beliefs);
  improve_labels(beliefs);
}

double Calibration::penalty() const {
  double sum = 0;
  for (const Own& own : labels_)
    sum += kBiasPrecision * own.bias * own.bias + own_precision_ * own.weight * own.weight;
  return sum / 2;
}

Calibration::Slope Calibration::prior_slope() const {
  double square = 0;
  for (const Witness& witness : witnesses_) square += witness.usual_weight * witness.usual_weight;
  Slope slope;
  for (std::size_t a = 0; a < witnesses_.size(); ++a) {
    for (std::size_t b = 0; b < witnesses_.size(); ++b) {
      const double along = witnesses_[a].usual_weight * witnesses_[b].usual_weight / square;
      slope.curvature[a][b] = kScalePrecision * along + kProportionPrecision * ((a == b ? 1 : 0) - along);
      slope.gradient[a] -= slope.curvature[a][b] * (weights_[b] - witnesses_[b].usual_weight);
    }
  }
  return slope;
}

void Calibration::add_slope(const Beliefs& beliefs, std::size_t example, Slope& slope) const {
  const std::span<const float> unseen = beliefs.unseen.row(example);
  const std::span<const float> told = beliefs.told.row(example);
  std::array<std::array<float, Ballot::kMostSlots>, kMostWitnesses> centred;
  for (std::size_t a = 0; a < witnesses_.size(); ++a) {
    const std::span<const float> fit = witnesses_[a].fit.row(example);
    float mean = 0;
    float gradient = 0;
    for (std::size_t s = 0; s < fit.size(); ++s) mean += unseen[s] * fit[s];
    for (std::size_t s = 0; s < fit.size(); ++s) gradient += told[s] * (centred[a][s] = fit[s] - mean);
    slope.gradient[a] += gradient;
    for (std::size_t b = 0; b <= a; ++b) {
      float curvature = 0;
      for (std::size_t s = 0; s < fit.size(); ++s) curvature += unseen[s] * centred[a][s] * centred[b][s];
      slope.curvature[b][a] = slope.curvature[a][b] += curvature;
    }
  }
}

void Calibration::improve_weights(const Beliefs& beliefs) {
  std::map<std::size_t, Slope> parts;  // in order, so that rounding ignores the thread count
  std::mutex guard;
  for_tiles(beliefs.told.rows, [&](std::size_t begin, std::size_t end) {
    Slope part;
    for (std::size_t e = begin; e < end; ++e) add_slope(beliefs, e, part);
    const std::lock_guard lock(guard);
    parts[begin] = part;
  });
  Slope slope = prior_slope();
  const std::size_t count = witnesses_.size();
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

void Calibration::improve_labels(const Beliefs& beliefs) {
  struct Sums {
    double bias_gradient = 0;
    double weight_gradient = 0;
    double bias_curvature = kBiasPrecision;
    double weight_curvature = 0;
    double shared_curvature = 0;
  };
  std::vector<Sums> all(labels_.size(), {.weight_curvature = own_precision_});
  for (std::size_t k = 0; k < ballot_->labels.size(); ++k) {
    const float unseen = beliefs.unseen.values[k];
    const float surprise = beliefs.told.values[k] - unseen;
    const float variance = unseen * (1 - unseen);
    const float fit = witnesses_[0].fit.values[k] - labels_[ballot_->labels[k]].usual_fit;
    Sums& sums = all[ballot_->labels[k]];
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
