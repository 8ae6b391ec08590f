// Each column becomes a blend of two scores. The normal score of a value's rank evens out skewed columns; the
// clipped z-score keeps the gaps between clusters, and the distance of a stray value, which ranks forget.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/labels/space.hpp"
#include "linalg/memory.hpp"
#include "stats/distributions.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kMostColumns = 1024;  // whitening is cubic in them
constexpr float kLinearShare = 0.15F;
constexpr double kLinearLimit = 6;  // deviations

}  // namespace

void Normaliser::Column::fit(std::span<float> sample, std::span<const float> normal_scores) {
  std::ranges::sort(sample);
  std::vector<float> distinct;
  for (auto run = sample.begin(); run != sample.end();) {
    const auto end = std::upper_bound(run, sample.end(), *run);
    distinct.push_back(*run);
    scores.push_back(normal_scores[(run - sample.begin()) + (end - sample.begin()) - 1]);
    run = end;
  }
  knots = SortedValues(std::move(distinct));
  median = sample[sample.size() / 2];
  double mean_deviation = 0;
  for (const float value : sample) mean_deviation += std::abs(value - median) / sample.size();
  if (mean_deviation > 0) slope = std::sqrt(2 / std::numbers::pi) / mean_deviation;
}

void Normaliser::Column::apply(std::span<float> values) const {
  std::vector<std::uint32_t> places(values.size());
  knots.find(values, places);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double linear = std::clamp((values[i] - median) * slope, -kLinearLimit, kLinearLimit);
    values[i] = sign * ((1 - kLinearShare) * scores[places[i]] + kLinearShare * static_cast<float>(linear));
  }
}

Normaliser::Normaliser(const FeatureRows& features, std::uint64_t seed)
    : columns_(features.rows > 0 ? features.columns : 0) {
  Random random(seed);
  Matrix sample = transposed(features.gather(random.sample(features.rows, 2 * kSample)));
  std::vector<float> normal_scores(2 * sample.columns);  // by half ranks, which ties need
  for (std::size_t h = 0; h + 1 < normal_scores.size(); ++h)
    normal_scores[h] = static_cast<float>(stats::normal_quantile((h + 1.0) / normal_scores.size()));
  parallel_for(columns_.size(), [&](std::size_t c) {
    columns_[c].source = c;
    columns_[c].fit(sample.row(c), normal_scores);
  });
  std::erase_if(columns_, [](const Column& column) { return column.scores.size() == 1; });
  if (columns_.size() <= kMostColumns) return;
  random.shuffle(columns_);
  for (Column& column : columns_) column.sign = random.below(2) == 0 ? 1 : -1;
}

std::size_t Normaliser::width() const { return std::min(columns_.size(), kMostColumns); }

Matrix Normaliser::operator()(const FeatureRows& features) const {
  Matrix normal = linalg::zero_matrix(features.rows, width());
  for_tiles(features.rows, [&](std::size_t begin, std::size_t end) {
    Matrix given = transposed(features.tile(begin, end)), folded(width(), end - begin);
    for (std::size_t k = 0; k < columns_.size(); ++k) {
      const std::span<float> values = given.row(columns_[k].source);
      columns_[k].apply(values);
      add_scaled(folded.row(k % kMostColumns), values, 1);
    }
    std::ranges::copy(transposed(folded).values, normal.row(begin).begin());
  });
  return normal;
}

}  // namespace oddnote::detect::labels
