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

 private:
  void measure_columns(const Examples& examples, std::uint64_t seed);
  double distance(std::size_t item, std::size_t label) const;

  const Matrix& features_;
  Matrix medians_;  ///< per label and column
  Matrix slopes_;   ///< per label and column: the inverse of its spread
  std::vector<double> usual_distances_;
  std::vector<double> distance_spreads_;
};

/// The probability that an item this far from a label does not belong to it.
double outlier_probability(double outlyingness);

}  // namespace oddnote::detect::labels
