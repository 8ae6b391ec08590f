#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/space.hpp"
#include "linalg/memory.hpp"
#include "stats/distributions.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
constexpr std::size_t kMostKnots = 2048;    // rows that a column's distribution is read from
constexpr std::size_t kMostColumns = 1024;  // whitening is cubic in them
constexpr float kLinearShare = 0.15F;
constexpr float kLinearLimit = 6.0F;  // deviations

// A blend of two scores. The normal score of a value's rank evens out skewed columns; the clipped z-score
// keeps the gaps between clusters, and the distance of a stray value, which ranks forget.
class ColumnScale {
 public:
  ColumnScale() = default;
  explicit ColumnScale(std::vector<float> sample, std::span<const float> normal_scores) {
    std::ranges::sort(sample);
    double sum = 0;
    for (auto run = sample.begin(); run != sample.end();) {
      const auto end = std::upper_bound(run, sample.end(), *run);
      knots_.push_back(*run);
      scores_.push_back(normal_scores[(run - sample.begin()) + (end - sample.begin()) - 1]);
      run = end;
    }
    median_ = sample[sample.size() / 2];
    for (const float value : sample) sum += std::abs(value - median_);
    constexpr double kNormalMeanDeviation = 0.8;
    if (sum > 0) slope_ = kNormalMeanDeviation * static_cast<double>(sample.size()) / sum;
  }

  bool constant() const { return knots_.size() == 1; }

  void apply(std::span<float> values) const {
    // A binary search for all values in step: no branch to mispredict, and no load waits for another.
    std::vector<std::uint32_t> places(values.size());
    for (auto span = static_cast<std::uint32_t>(knots_.size()); span > 1; span -= span / 2) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        places[i] += span / 2 * static_cast<std::uint32_t>(knots_[places[i] + span / 2] <= values[i]);
      }
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double linear = std::clamp<double>((values[i] - median_) * slope_, -kLinearLimit, kLinearLimit);
      values[i] = (1 - kLinearShare) * scores_[places[i]] + kLinearShare * static_cast<float>(linear);
    }
  }

 private:
  std::vector<float> knots_;
  std::vector<float> scores_;
  double median_ = 0;
  double slope_ = 0;
};

std::vector<ColumnScale> column_scales(const Matrix& features, Random& random) {
  const Matrix sample = transposed(gather(features, random.sample(features.rows, kMostKnots)));
  std::vector<float> normal_scores(2 * sample.columns);  // by half ranks, which ties need
  for (std::size_t h = 0; h + 1 < normal_scores.size(); ++h) {
    normal_scores[h] = static_cast<float>(stats::normal_quantile((h + 1.0) / normal_scores.size()));
  }
  std::vector<ColumnScale> scales(features.columns);
  parallel_for(scales.size(), [&](std::size_t c) {
    scales[c] = ColumnScale({sample.row(c).begin(), sample.row(c).end()}, normal_scores);
  });
  return scales;
}

}  // namespace

Matrix normalise(const Matrix& features, std::uint64_t seed) {
  if (features.rows == 0) return {};
  Random random(seed);
  const std::vector<ColumnScale> scales = column_scales(features, random);
  Indices columns = all_below(features.columns);
  std::erase_if(columns, [&](std::size_t c) { return scales[c].constant(); });
  std::vector<float> signs(columns.size(), 1);
  if (columns.size() > kMostColumns) {
    random.shuffle(columns);
    for (float& sign : signs) sign = random.below(2) == 0 ? 1 : -1;
  }
  Matrix normal = linalg::zero_matrix(features.rows, std::min(columns.size(), kMostColumns));
  for_tiles(features.rows, [&](std::size_t begin, std::size_t end) {
    std::vector<float> values(end - begin);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      for (std::size_t r = begin; r < end; ++r) values[r - begin] = features(r, columns[k]);
      scales[columns[k]].apply(values);
      for (std::size_t r = begin; r < end; ++r) normal(r, k % kMostColumns) += signs[k] * values[r - begin];
    }
  });
  return normal;
}

}  // namespace oddnote::detect::labels
