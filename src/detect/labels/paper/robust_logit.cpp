#include "detect/labels/paper/robust_logit.hpp"

#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cstddef>
#include <functional>
#include <utility>

#include "core/parallel.hpp"
#include "detect/labels/paper/logit_posterior.hpp"
#include "oddnote/error.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::lu {
namespace {

constexpr double kSigmas = 3;
constexpr int kMaxLogitRounds = 200;
constexpr double kSettledError = 1e-6;  // no error moved further in a round
constexpr int kMaxConjugateSteps = 100;
constexpr double kNewtonSlack = 1e-2;  // of the squared residual; the next round corrects the rest
constexpr int kMaxHalvings = 30;
constexpr std::size_t kMaxLogitFeatures = 4096;
constexpr double kMaxLogitWork = 2e9;   // a fit takes a few hundred products of this size: minutes
constexpr double kMaxLogitCells = 1e8;  // rows x labels; about eight such arrays are alive at once
constexpr std::size_t kLogitSuggestions = 3;

void check_logit_size(const Sample& sample) {
  const std::size_t features = sample.features.columns;
  const double cells = static_cast<double>(sample.size()) * static_cast<double>(sample.label_count());
  if (features <= kMaxLogitFeatures && cells <= kMaxLogitCells &&
      cells * static_cast<double>(features) <= kMaxLogitWork) {
    return;
  }
  throw Error(fmt::format("{} items with {} features and {} labels are too many for robust-logit; use auto",
                          sample.size(), features, sample.label_count()));
}

// Lines 2 to 7 of Algorithm 1.
class LogitFit {
 public:
  explicit LogitFit(const Sample& sample) : sample_(sample), posterior_(sample) {
    const Eigen::MatrixXd& design = posterior_.design();
    const auto free_labels = static_cast<Eigen::Index>(sample.label_count() - 1);
    coefficients_.setZero(design.cols(), free_labels);
    errors_.setZero(design.rows(), free_labels);
    point_ = posterior_.at(coefficients_, errors_);

    // One label's block of the Hessian, were p (1 - p) the same in every row.
    Eigen::MatrixXd block = design.transpose() * design;
    block /= 2 * static_cast<double>(sample.label_count());
    block.diagonal() += posterior_.precisions();
    preconditioner_.compute(block);

    for (int round = 0; round < kMaxLogitRounds; ++round) {
      check_cancelled();
      step_coefficients();
      if (step_errors() < kSettledError) break;
    }
  }

  const Eigen::MatrixXd& errors() const { return errors_; }

  // Equation 2 without the errors: what the normal behaviour expects.
  Eigen::MatrixXd expected_chances() const {
    return posterior_.at(coefficients_, Eigen::MatrixXd::Zero(errors_.rows(), errors_.cols())).chances;
  }

 private:
  // Equation 9's linear system, by conjugate gradients.
  Eigen::MatrixXd newton_direction() const {
    Eigen::MatrixXd rest = -posterior_.coefficient_gradient(point_, coefficients_);
    Eigen::MatrixXd solution = Eigen::MatrixXd::Zero(rest.rows(), rest.cols());
    Eigen::MatrixXd direction = preconditioner_.solve(rest);
    double size = rest.cwiseProduct(direction).sum();
    const double goal = size * kNewtonSlack;
    for (int step = 0; step < kMaxConjugateSteps && size > goal; ++step) {
      check_cancelled();
      const Eigen::MatrixXd bent = posterior_.coefficient_curvature(point_, direction);
      const double length = size / direction.cwiseProduct(bent).sum();
      solution += length * direction;
      rest -= length * bent;
      const Eigen::MatrixXd eased = preconditioner_.solve(rest);
      const double next_size = rest.cwiseProduct(eased).sum();
      direction = eased + next_size / size * direction;
      size = next_size;
    }
    return solution;
  }

  void step_coefficients() {
    Eigen::MatrixXd step = newton_direction();
    for (int halving = 0; halving < kMaxHalvings; ++halving, step /= 2) {
      LogitPosterior::Point next = posterior_.at(coefficients_ + step, errors_);
      if (next.cost > point_.cost) continue;
      coefficients_ += step;
      point_ = std::move(next);
      return;
    }
  }

  // Each row's matrix is diag(p + w) - p p', which Sherman and Morrison's formula inverts. The weights are
  // larger than the likelihood's curvature can be, so a full step is safe. Returns the longest move.
  double step_errors() {
    const Eigen::ArrayXXd chances = point_.chances;
    const Eigen::ArrayXXd diagonal = chances + LogitPosterior::error_weights(errors_);
    const Eigen::ArrayXXd lean = chances / diagonal;
    Eigen::ArrayXXd step = LogitPosterior::error_gradient(point_, errors_).array() / diagonal;
    const Eigen::ArrayXd share = (chances * step).rowwise().sum() / (1 - (chances * lean).rowwise().sum());
    step += lean.colwise() * share;
    for (Eigen::Index row = 0; row < step.rows(); ++row) {
      if (sample_.confirmed[row]) step.row(row) = 0;
    }
    errors_ -= step.matrix();
    point_ = posterior_.at(coefficients_, errors_);
    return step.abs().maxCoeff();
  }

  const Sample& sample_;
  LogitPosterior posterior_;
  Eigen::LLT<Eigen::MatrixXd> preconditioner_;
  Eigen::MatrixXd coefficients_;
  Eigen::MatrixXd errors_;
  LogitPosterior::Point point_;
};

void suggest_likeliest(const Eigen::RowVectorXd& chances, std::size_t label, Judgement& judgement) {
  std::vector<LabelShare> shares;
  for (const double chance : chances) shares.push_back({shares.size(), chance});
  shares.push_back({shares.size(), std::max(0.0, 1 - chances.sum())});
  const double own = shares[label].probability;
  shares.erase(shares.begin() + static_cast<std::ptrdiff_t>(label));
  judgement.suggestions.resize(std::min(kLogitSuggestions, shares.size()));
  std::ranges::partial_sort_copy(shares, judgement.suggestions, std::greater(), &LabelShare::probability,
                                 &LabelShare::probability);
  judgement.fits_other = judgement.suggestions[0].probability > own;
}

}  // namespace

std::vector<Judgement> judge_by_robust_logit(const Sample& sample) {
  check_logit_size(sample);
  const LogitFit fit(sample);
  const Eigen::VectorXd scores = fit.errors().cwiseAbs().rowwise().maxCoeff();
  const Eigen::MatrixXd chances = fit.expected_chances();
  const double cut = kSigmas * stats::deviation({scores.data(), sample.size()});

  std::vector<Judgement> judgements(sample.size());
  for (Eigen::Index row = 0; row < scores.size(); ++row) {
    Judgement& judgement = judgements[row];
    judgement.score = scores[row];
    judgement.flagged = scores[row] > cut;
    suggest_likeliest(chances.row(row), sample.labels[row], judgement);
  }
  return judgements;
}

}  // namespace oddnote::detect::lu
