#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "detect/labels/space.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr float kRidge = 0.2F;  // times the mean variance within labels: weaker directions stay as they are
// Whitening draws each example towards the label it claims, right or wrong. That pull is small as long as
// the directions shrunk are few beside the examples.
constexpr float kDirectionsPerExample = 0.05F;
// Added to each column's share of variance between labels: this many times what chance alone would give, so
// that few examples cannot favour a column by luck, and a little more, so that none is lost.
constexpr double kRelevanceDoubt = 4.0;
constexpr float kLeastVariance = 0.01F;

Matrix covariance_within(const Matrix& normal, const Examples& examples, std::span<const float> trust,
                         const Centres& centres) {
  float total = 0;
  for (const float weight : centres.weights) total += weight;
  return scatter(examples.size(), [&](std::size_t begin, std::size_t end) {
    Matrix residuals(end - begin, normal.columns);
    for (std::size_t e = begin; e < end; ++e) {
      const float scale = std::sqrt(trust[e] / total);
      add_scaled(residuals.row(e - begin), normal.row(examples.item[e]), scale);
      add_scaled(residuals.row(e - begin), centres.means.row(examples.label[e]), -scale);
    }
    return residuals;
  });
}

// A factor for each column, which grows with the share of its variance that lies between labels.
std::vector<float> relevance_of_columns(const Centres& centres, const Matrix& within) {
  std::vector<float> factors(within.rows);
  const double total = std::accumulate(centres.weights.begin(), centres.weights.end(), 0.0);
  for (std::size_t c = 0; c < factors.size(); ++c) {
    double mean = 0;
    double square = 0;
    for (std::size_t label = 0; label < centres.weights.size(); ++label) {
      const double value = centres.means(label, c);
      mean += centres.weights[label] / total * value;
      square += centres.weights[label] / total * value * value;
    }
    const double between = std::max(square - mean * mean, 0.0);
    const double by_chance = centres.weights.size() / total;
    const double share = between / (between + within(c, c) + kLeastChance);
    factors[c] = static_cast<float>(std::sqrt(share + kRelevanceDoubt * by_chance + kLeastVariance));
  }
  const float most = std::ranges::max(factors);
  for (float& factor : factors) factor /= most;
  return factors;
}

void scale_columns(Matrix& a, std::span<const float> factors) {
  for (std::size_t r = 0; r < a.rows; ++r) dsp::multiply(a.row(r), factors, a.row(r));
}

// The inverse root of `covariance` plus a ridge, which grows until about `most_directions` are shrunk.
Matrix shrunk_root(const Matrix& covariance, float most_directions) {
  const auto size = static_cast<float>(covariance.rows);
  float ridge = kRidge * kLeastVariance;
  for (std::size_t c = 0; c < covariance.rows; ++c) ridge += kRidge * covariance(c, c) / size;
  while (true) {
    Matrix padded = covariance;
    add_to_diagonal(padded, ridge);
    Matrix root = inverse_root(padded);
    float directions = 0;  // the sum of v / (v + ridge) over the eigenvalues v
    for (std::size_t r = 0; r < root.rows; ++r) directions += 1 - ridge * dsp::dot(root.row(r), root.row(r));
    const float excess = directions / most_directions;
    if (excess < 1.2F) return root;
    ridge *= excess * std::min(excess, 2.0F);  // the count falls more slowly than the ridge grows
  }
}

// Returns the factor that it has applied, after taking away `mean`.
float standardise_points(Matrix& points, std::vector<float>& mean) {
  mean = mean_of_rows(points, all_below(points.rows));
  double squares = 0;
  for (std::size_t r = 0; r < points.rows; ++r) {
    add_scaled(points.row(r), mean, -1);
    squares += dsp::dot(points.row(r), points.row(r));
  }
  const auto scale = static_cast<float>(std::sqrt(points.rows / (2 * squares)));
  for (float& value : points.values) value *= scale;
  return scale;
}

}  // namespace

Centres label_centres(const Matrix& points, const Examples& examples, std::span<const float> trust) {
  Centres centres{Matrix(examples.label_count(), points.columns), std::vector<float>(examples.label_count())};
  parallel_for(examples.label_count(), [&](std::size_t label) {
    float& weight = centres.weights[label];
    for (const std::size_t e : examples.members[label]) weight += trust[e];
    for (const std::size_t e : examples.members[label]) {
      add_scaled(centres.means.row(label), points.row(examples.item[e]), trust[e] / weight);
    }
  });
  return centres;
}

WhitenedView whitened_view(Matrix normal, const Examples& examples, std::span<const float> trust) {
  std::vector<float> weights(trust.size());
  dsp::multiply(trust, examples.weight, weights);
  const Centres centres = label_centres(normal, examples, weights);
  Matrix within = covariance_within(normal, examples, weights, centres);
  WhitenedView view{.relevance = relevance_of_columns(centres, within)};
  scale_columns(within, view.relevance);
  within = transposed(within);
  scale_columns(within, view.relevance);
  view.projection = shrunk_root(within, std::max(2.0F, kDirectionsPerExample * examples.size()));
  scale_columns(view.projection, view.relevance);
  view.points =
      PackedMatrix(view.projection, PackedMatrix::Shape::lower_triangle).times_in_place(std::move(normal));
  const float scale = standardise_points(view.points, view.offset);
  for (float& value : view.projection.values) value *= scale;
  for (float& value : view.offset) value *= scale;
  return view;
}

Matrix plain_view(Matrix normal, std::span<const float> relevance) {
  if (!relevance.empty()) scale_columns(normal, relevance);
  std::vector<float> mean;
  standardise_points(normal, mean);
  return normal;
}

}  // namespace oddnote::detect::labels
