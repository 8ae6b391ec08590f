#pragma once

#include <Eigen/Core>
#include <vector>

#include "detect/labels/paper/sample.hpp"

namespace oddnote::detect::lu {

/// Choices that the paper leaves open, for standardised features.
inline constexpr double kErrorFreedom = 4;
inline constexpr double kErrorScale = 1;
inline constexpr double kSlopePrecision = 10;
inline constexpr double kInterceptPrecision = 0.01;  ///< weak, so that labels may differ in size

/// The negative logarithm of the paper's equation 6, constants aside, and its derivatives.
///
/// With N rows, D features and M labels, the last of which is the reference (equations 2 and 3):
/// `coefficients` is (D + 1) x (M - 1) with the intercepts last; `errors` and `chances` are N x (M - 1).
class LogitPosterior {
 public:
  explicit LogitPosterior(const Sample& sample);

  /// N x (D + 1): the features and a column of ones.
  const Eigen::MatrixXd& design() const { return design_; }
  /// The diagonal of the inverse of equation 4's covariance.
  const Eigen::VectorXd& precisions() const { return precisions_; }

  struct Point {
    double cost = 0;
    Eigen::MatrixXd chances;    ///< equation 2
    Eigen::MatrixXd residuals;  ///< `chances` less one at each row's label
  };
  Point at(const Eigen::MatrixXd& coefficients, const Eigen::MatrixXd& errors) const;

  Eigen::MatrixXd coefficient_gradient(const Point& point, const Eigen::MatrixXd& coefficients) const;
  /// The Hessian in the coefficients times `direction`. The Hessian itself would be (DM)^2 numbers.
  Eigen::MatrixXd coefficient_curvature(const Point& point, const Eigen::MatrixXd& direction) const;

  static Eigen::MatrixXd error_gradient(const Point& point, const Eigen::MatrixXd& errors);
  /// The IRLS weights: the precision of the Gaussian that has the Student-t's slope at each error.
  static Eigen::ArrayXXd error_weights(const Eigen::MatrixXd& errors);

 private:
  Eigen::MatrixXd design_;
  Eigen::VectorXd precisions_;
  std::vector<Eigen::Index> labels_;
};

}  // namespace oddnote::detect::lu
