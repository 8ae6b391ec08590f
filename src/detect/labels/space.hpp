// Turns features of any unit and distribution into points whose distances say how alike items are.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "detect/labels/examples.hpp"
#include "linalg/sorted_values.hpp"

namespace oddnote::detect::labels {

/// Gives every column a centre of 0, a spread near 1 and short tails. Constant columns are dropped, and more
/// than 1,024 are folded into that many by a random projection.
class Normaliser {
 public:
  Normaliser() = default;
  Normaliser(const FeatureRows& features, std::uint64_t seed);

  std::size_t width() const;
  /// It costs so little that each view makes the rows anew, and only one such matrix exists at a time.
  Matrix operator()(const FeatureRows& features) const;
  void serialize(auto& archive) { archive(columns_); }

 private:
  struct Column {
    std::size_t source = 0;
    float sign = 1;
    double median = 0;
    double slope = 0;
    SortedValues knots;         ///< the distinct values of a sample
    std::vector<float> scores;  ///< their normal scores

    void fit(std::span<float> sample, std::span<const float> normal_scores);
    void apply(std::span<float> values) const;
    void serialize(auto& archive) { archive(source, sign, median, slope, knots, scores); }
  };

  std::vector<Column> columns_;
};

struct Centres {
  Matrix means;                ///< per label
  std::vector<float> weights;  ///< per label: the sum of its examples' trust
};

/// `points` is per item; `trust` is per example, above 0 and at most 1.
Centres label_centres(const Matrix& points, const Examples& examples, std::span<const float> trust);

/// Favours the columns that tell labels apart, and shrinks the directions in which items of one label differ
/// most.
struct WhitenedView {
  Matrix points;  ///< per item; the mean squared distance between two is 1
  /// A whitened point is `projection` times its normalised row, less `offset`.
  Matrix projection;
  std::vector<float> offset;
  std::vector<float> relevance;  ///< a factor for each column
};

WhitenedView whitened_view(Matrix normal, const Examples& examples, std::span<const float> trust);
/// The same points without the shrinking. Without a `relevance`, all columns count alike.
Matrix plain_view(Matrix normal, std::span<const float> relevance);

}  // namespace oddnote::detect::labels
