// Kernel ridge regression in the span of some landmarks (Nystrom's method). With features F, weights W and
// indicators Y, the coefficients are B = (F'WF + ridge)^-1 F'WY. In coordinates Z where that inverse is the
// identity, B is the weighted sum of each label's rows, and leaving a cohort out has a closed form.
#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/kernels.hpp"
#include "detect/labels/witnesses.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr float kKernelDecay = 1.1F;  // per mean squared distance
constexpr float kRegressionRidge = 0.06F;
constexpr float kLandmarkJitter = 0.01F;  // keeps the landmarks' kernel invertible in single precision
constexpr float kRegressionKnee = 0.3F;   // log-odds grow faster from 0 to 0.3 than from 0.7 to 1
constexpr double kLandmarkWork = 2e9;     // examples x landmarks^2: up to 1,259 examples are all landmarks
constexpr std::size_t kFewestLandmarks = 511;
constexpr std::size_t kMostTeachers = 128;  // of one cohort: leaving them out is cubic in their number

// Maps points to their kernel values at the landmarks, after a constant 1 that carries the intercept.
class KernelMap {
 public:
  KernelMap(const Scene& scene, std::uint64_t seed) : scene_(scene) {
    const std::size_t count = scene.examples.size();
    const auto affordable = static_cast<std::size_t>(std::sqrt(kLandmarkWork / count));
    landmarks_ = Random(seed).sample(count, std::max(kFewestLandmarks, affordable));
    landmarks_.insert(landmarks_.begin(), 0);  // holds the place of the constant
    factor_ = Factor(gather(scene.points, scene.examples.items_of(landmarks_)));
  }

  Matrix operator()(std::span<const std::size_t> examples) const {
    Matrix values = factor_.distances(gather(scene_.points, scene_.examples.items_of(examples)));
    decay(values.values, -kKernelDecay);
    for (std::size_t r = 0; r < values.rows; ++r) values(r, 0) = 1;
    return values;
  }

  /// Turns kernel values into features whose dot products are the kernel.
  Matrix root() const {
    Matrix kernel = (*this)(landmarks_);
    for (std::size_t k = 1; k < kernel.rows; ++k) kernel(0, k) = kernel(k, 0) = 0;
    add_to_diagonal(kernel, kLandmarkJitter);
    return inverse_root(kernel);
  }

 private:
  const Scene& scene_;
  Indices landmarks_;
  Factor factor_;
};

// Trust, but 0 for the examples past `kMostTeachers` in their cohort, which are thinned evenly.
std::vector<float> teaching_weights(const Scene& scene) {
  std::vector<float> weights(scene.examples.size());
  for_cohorts(scene.examples, [&](std::span<const Indices> cohorts) {
    for (const Indices& cohort : cohorts) {
      const std::size_t step = (cohort.size() + kMostTeachers - 1) / kMostTeachers;
      for (std::size_t k = 0; k < cohort.size(); k += step) weights[cohort[k]] = scene.trust[cohort[k]];
    }
  });
  return weights;
}

class Regression {
 public:
  Regression(const Scene& scene, std::uint64_t seed)
      : scene_(scene), kernel_(scene, seed), weights_(teaching_weights(scene)) {
    const Matrix first = kernel_.root();
    const Factor to_features(first, Factor::Shape::lower_triangle);
    const Indices all = all_below(scene.examples.size());
    LabelSums sums(scene.examples, first.rows);
    Matrix moments = scatter(all.size(), [&](std::size_t begin, std::size_t end) {
      Matrix features = to_features.times(kernel_(std::span(all).subspan(begin, end - begin)));
      sums.add(features, begin, weights_);
      for (std::size_t e = begin; e < end; ++e) {
        for (float& value : features.row(e - begin)) value *= std::sqrt(weights_[e]);
      }
      return features;
    });
    add_to_diagonal(moments, kRegressionRidge);
    const Matrix second = inverse_root(moments);
    const Factor from_features(second, Factor::Shape::lower_triangle);
    coefficients_ = from_features.times(sums.total());
    to_coordinates_ =
        Factor(transposed(from_features.times(transposed(first))), Factor::Shape::lower_triangle);
  }

  void predict(std::span<const Indices> cohorts, Matrix& fit) const {
    Indices batch;
    for (const Indices& cohort : cohorts) batch.insert(batch.end(), cohort.begin(), cohort.end());
    const Matrix coordinates = to_coordinates_.times(kernel_(batch));
    const Indices rows = all_below(batch.size());
    std::size_t first = 0;
    for (const Indices& cohort : cohorts) {
      if (cohort.size() == 1) {
        predict_alone(cohort[0], coordinates.row(first), fit);
      } else {
        predict_together(cohort, gather(coordinates, std::span(rows).subspan(first, cohort.size())), fit);
      }
      first += cohort.size();
    }
  }

 private:
  // Sums of weighted rows per label. Examples are sorted by label, so a tile adds to a short run of them.
  class LabelSums {
   public:
    LabelSums(const Examples& examples, std::size_t width)
        : examples_(examples), width_(width), tiles_(examples.size()) {}

    void add(const Matrix& rows, std::size_t begin, std::span<const float> weights) {
      const auto labels = std::span(examples_.label).subspan(begin, rows.rows);
      Matrix& tile = tiles_[begin] = Matrix(labels.back() - labels[0] + 1, width_);
      for (std::size_t r = 0; r < rows.rows; ++r) {
        add_scaled(tile.row(labels[r] - labels[0]), rows.row(r), weights[begin + r]);
      }
    }

    Matrix total() const {
      Matrix sums(examples_.label_count(), width_);
      for (std::size_t begin = 0; begin < tiles_.size(); ++begin) {
        for (std::size_t r = 0; r < tiles_[begin].rows; ++r) {
          add_scaled(sums.row(examples_.label[begin] + r), tiles_[begin].row(r), 1);
        }
      }
      return sums;
    }

   private:
    const Examples& examples_;
    std::size_t width_;
    std::vector<Matrix> tiles_;  ///< by their first example
  };

  void predict_with(std::size_t e, std::span<const float> coordinates, Matrix& fit) const {
    for (std::size_t slot = 0; slot < fit.columns; ++slot) {
      fit(e, slot) = dsp::dot(coordinates, coefficients_.row(scene_.ballot.label(e, slot)));
    }
  }

  // (z B - h y) / (1 - h), with the leverage h = w z z'.
  void predict_alone(std::size_t e, std::span<const float> coordinates, Matrix& fit) const {
    const float leverage = weights_[e] * dsp::dot(coordinates, coordinates);
    predict_with(e, coordinates, fit);
    fit(e, 0) -= leverage;
    for (float& value : fit.row(e)) value /= 1 - leverage;
  }

  // The same for a cohort whose teachers have the rows T: (z + u T) B - u Y, with u = z T' (W^-1 - T T')^-1.
  void predict_together(const Indices& cohort, Matrix coordinates, Matrix& fit) const {
    Indices teachers = all_below(cohort.size());
    std::erase_if(teachers, [&](std::size_t k) { return weights_[cohort[k]] == 0; });
    const Matrix taught = gather(coordinates, teachers);
    Matrix inner = gram(taught);
    for (float& value : inner.values) value = -value;
    for (std::size_t t = 0; t < teachers.size(); ++t) inner(t, t) += 1 / weights_[cohort[teachers[t]]];
    const Matrix pull =
        Factor(gram(transposed(inverse_root(inner)))).times(Factor(taught).times(coordinates));
    add_scaled(coordinates.values, Factor(transposed(taught)).times(pull).values, 1);
    for (std::size_t k = 0; k < cohort.size(); ++k) {
      const std::size_t e = cohort[k];
      predict_with(e, coordinates.row(k), fit);
      for (std::size_t t = 0; t < teachers.size(); ++t) {
        for (std::size_t slot = 0; slot < fit.columns; ++slot) {
          if (scene_.ballot.label(e, slot) == scene_.examples.label[cohort[teachers[t]]])
            fit(e, slot) -= pull(k, t);
        }
      }
    }
  }

  const Scene& scene_;
  KernelMap kernel_;
  std::vector<float> weights_;
  Factor to_coordinates_;
  Matrix coefficients_;  ///< per label
};

}  // namespace

Matrix regression_fit(const Scene& scene, std::uint64_t seed) {
  const Regression regression(scene, seed);
  Matrix fit(scene.examples.size(), scene.ballot.width);
  for_cohorts(scene.examples, [&](std::span<const Indices> cohorts) { regression.predict(cohorts, fit); });
  for (float& value : fit.values) value = kRegressionKnee * std::asinh(value / kRegressionKnee);
  return fit;
}

}  // namespace oddnote::detect::labels
