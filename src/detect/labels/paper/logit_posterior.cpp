#include "detect/labels/paper/logit_posterior.hpp"

namespace oddnote::detect::lu {
namespace {

constexpr double kErrorSpread = kErrorFreedom * kErrorScale * kErrorScale;

}  // namespace

LogitPosterior::LogitPosterior(const Sample& sample) : labels_(sample.labels.begin(), sample.labels.end()) {
  using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  const auto rows = static_cast<Eigen::Index>(sample.features.rows);
  const auto columns = static_cast<Eigen::Index>(sample.features.columns);
  design_.setOnes(rows, columns + 1);
  design_.leftCols(columns) =
      Eigen::Map<const Rows>(sample.features.values.data(), rows, columns).cast<double>();
  precisions_.setConstant(columns + 1, kSlopePrecision);
  precisions_[columns] = kInterceptPrecision;
}

LogitPosterior::Point LogitPosterior::at(const Eigen::MatrixXd& coefficients,
                                         const Eigen::MatrixXd& errors) const {
  const Eigen::MatrixXd logits = design_ * coefficients + errors;
  const Eigen::ArrayXd peaks = logits.rowwise().maxCoeff().array().max(0);
  Point point;
  point.chances = (logits.array().colwise() - peaks).exp();
  const Eigen::ArrayXd totals = point.chances.array().rowwise().sum() + (-peaks).exp();
  point.chances.array().colwise() /= totals;
  point.residuals = point.chances;

  point.cost = (peaks + totals.log()).sum();
  for (Eigen::Index row = 0; row < logits.rows(); ++row) {
    const Eigen::Index label = labels_[row];
    if (label == logits.cols()) continue;  // the reference label's logit is 0
    point.cost -= logits(row, label);
    point.residuals(row, label) -= 1;
  }
  point.cost += precisions_.dot(coefficients.rowwise().squaredNorm()) / 2;
  point.cost += (kErrorFreedom + 1) / 2 * (1 + errors.array().square() / kErrorSpread).log().sum();
  return point;
}

Eigen::MatrixXd LogitPosterior::coefficient_gradient(const Point& point,
                                                     const Eigen::MatrixXd& coefficients) const {
  return design_.transpose() * point.residuals + precisions_.asDiagonal() * coefficients;
}

Eigen::MatrixXd LogitPosterior::coefficient_curvature(const Point& point,
                                                      const Eigen::MatrixXd& direction) const {
  // Each row's weight matrix is diag(p) - p p'.
  Eigen::MatrixXd moved = design_ * direction;
  const Eigen::VectorXd expected = moved.cwiseProduct(point.chances).rowwise().sum();
  moved = (moved.colwise() - expected).cwiseProduct(point.chances);
  return design_.transpose() * moved + precisions_.asDiagonal() * direction;
}

Eigen::MatrixXd LogitPosterior::error_gradient(const Point& point, const Eigen::MatrixXd& errors) {
  return point.residuals.array() + error_weights(errors) * errors.array();
}

Eigen::ArrayXXd LogitPosterior::error_weights(const Eigen::MatrixXd& errors) {
  return (kErrorFreedom + 1) / (kErrorSpread + errors.array().square());
}

}  // namespace oddnote::detect::lu
