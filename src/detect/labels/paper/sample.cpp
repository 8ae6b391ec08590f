#include "detect/labels/paper/sample.hpp"

#include <algorithm>
#include <cmath>

namespace oddnote::detect::lu {
namespace {

void standardise_columns(Matrix& matrix) {
  std::vector<double> means(matrix.columns);
  std::vector<double> squares(matrix.columns);
  for (std::size_t r = 0; r < matrix.rows; ++r) {
    const double share = 1 / static_cast<double>(r + 1);
    for (std::size_t c = 0; c < matrix.columns; ++c) {
      const double step = matrix(r, c) - means[c];
      means[c] += step * share;
      squares[c] += step * (matrix(r, c) - means[c]);
    }
  }
  std::vector<double> scales(matrix.columns);
  for (std::size_t c = 0; c < matrix.columns; ++c) {
    if (squares[c] > 0) scales[c] = std::sqrt(static_cast<double>(matrix.rows) / squares[c]);
  }
  for (std::size_t r = 0; r < matrix.rows; ++r) {
    for (std::size_t c = 0; c < matrix.columns; ++c) {
      matrix(r, c) = static_cast<float>((matrix(r, c) - means[c]) * scales[c]);
    }
  }
}

}  // namespace

Sample make_sample(const LabelledRows& rows) {
  std::vector<std::size_t> counts(rows.label_count);
  for (const Claim& claim : rows.claims) ++counts[claim.label];

  Sample sample;
  std::vector<std::size_t> new_labels(rows.label_count);
  for (std::size_t label = 0; label < rows.label_count; ++label) {
    new_labels[label] = sample.label_count();
    if (counts[label] >= kMinLabelItems) sample.source_labels.push_back(label);
  }
  for (std::size_t i = 0; i < rows.claims.size(); ++i) {
    const Claim& claim = rows.claims[i];
    if (counts[claim.label] < kMinLabelItems) continue;
    sample.labels.push_back(new_labels[claim.label]);
    sample.confirmed.push_back(claim.confirmed);
    sample.source_claims.push_back(i);
  }
  sample.features = Matrix(sample.size(), rows.features.columns);
  for (std::size_t r = 0; r < sample.size(); ++r)
    rows.features.read(rows.claims[sample.source_claims[r]].item, sample.features.row(r));
  standardise_columns(sample.features);
  return sample;
}

}  // namespace oddnote::detect::lu
