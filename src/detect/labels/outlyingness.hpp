#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// How far items lie from what is usual under a label. It reads the features as they were given: the ranks
/// and whitening that tell labels apart are made to forget just this.
class Outlyingness {
 public:
  /// Keeps a reference to `features`.
  Outlyingness(const Matrix& features, const Examples& examples, std::uint64_t seed);

  /// In robust standard deviations of the label's own members.
  float operator()(std::size_t item, std::size_t label) const;
  /// The same, from the example's own label.
  float of_example(std::size_t example) const { return own_[example]; }
  /// The probability that it belongs neither to its label nor to a variety of it.
  float probability(std::size_t example) const { return probabilities_[example]; }

 private:
  void measure_columns(const Examples& examples, std::uint64_t seed);
  std::vector<float> deviations(std::size_t item, std::size_t label) const;
  double distance(std::size_t item, std::size_t label) const;
  Matrix signed_deviations(const Examples& examples, std::span<const std::size_t> some) const;
  void find_outliers(const Examples& examples, std::size_t label, std::uint64_t seed);

  const Matrix& features_;
  Matrix medians_;  ///< per label and column
  Matrix slopes_;   ///< per label and column: the inverse of its spread
  std::vector<double> usual_distances_;
  std::vector<double> distance_spreads_;
  std::vector<float> own_;
  std::vector<float> probabilities_;
};

}  // namespace oddnote::detect::labels
