// A cell depends only on the two rows above it, so a whole row is computed in vectors.
#include <algorithm>
#include <cmath>
#include <vector>

#include "detect/covers/qmax.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detect/covers/qmax_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddnote::detect::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Sums and squares at first; then means, and the inverses of deviations.
struct Margin {
  explicit Margin(std::size_t size) : centres(size), scales(size) {}

  void standardise(std::size_t count) {
    for (std::size_t i = 0; i < centres.size(); ++i) {
      centres[i] /= static_cast<float>(count);
      const float variance = scales[i] / static_cast<float>(count) - centres[i] * centres[i];
      scales[i] = 1 / std::sqrt(std::max(variance, 0.0F) + kQmaxLeastVariance);
    }
  }

  std::vector<float> centres;
  std::vector<float> scales;
};

QmaxEnd qmax_rows(Matrix& cells, std::size_t width, const QmaxScoring& scoring) {
  const hn::CappedTag<float, kQmaxAlignment> d;
  const std::size_t stride = cells.columns;
  const std::size_t end = stride - kQmaxBorder;
  Margin rows(cells.rows);
  Margin columns(stride);
  float* const centres = columns.centres.data();
  float* const scales = columns.scales.data();

  for (std::size_t i = kQmaxBorder; i + kQmaxBorder < cells.rows; ++i) {
    float* const row = cells.row(i).data();
    auto sums = hn::Zero(d);
    auto squares = hn::Zero(d);
    for (std::size_t j = kQmaxBorder; j < end; j += hn::Lanes(d)) {
      const auto run = hn::Add(hn::Add(hn::LoadU(d, row + j), hn::LoadU(d, row + stride + j + 1)),
                               hn::LoadU(d, row + 2 * stride + j + 2));
      hn::StoreU(run, d, row + j);
      sums = hn::Add(sums, run);
      squares = hn::MulAdd(run, run, squares);
      hn::StoreU(hn::Add(hn::LoadU(d, centres + j), run), d, centres + j);
      hn::StoreU(hn::MulAdd(run, run, hn::LoadU(d, scales + j)), d, scales + j);
    }
    rows.centres[i] = hn::GetLane(hn::SumOfLanes(d, sums));
    rows.scales[i] = hn::GetLane(hn::SumOfLanes(d, squares));
  }
  rows.standardise(width);
  columns.standardise(cells.rows - 2 * kQmaxBorder);

  const auto threshold = hn::Set(d, scoring.threshold);
  const auto most_gain = hn::Set(d, scoring.most_gain);
  const auto least_gain = hn::Set(d, -scoring.most_loss);
  const auto warp_cost = hn::Set(d, scoring.warp_cost);
  QmaxEnd best;
  for (std::size_t i = kQmaxBorder; i + kQmaxBorder < cells.rows; ++i) {
    float* const row = cells.row(i).data();
    const float* const above = row - stride;
    const auto centre = hn::Set(d, rows.centres[i]);
    const auto scale = hn::Set(d, rows.scales[i]);
    auto highest = hn::Zero(d);
    for (std::size_t j = kQmaxBorder; j < end; j += hn::Lanes(d)) {
      const auto run = hn::LoadU(d, row + j);
      const auto standard =
          hn::Min(hn::Mul(hn::Sub(run, centre), scale),
                  hn::Mul(hn::Sub(run, hn::LoadU(d, centres + j)), hn::LoadU(d, scales + j)));
      const auto gain = hn::Min(most_gain, hn::Max(least_gain, hn::Sub(standard, threshold)));
      const auto warped = hn::Max(hn::LoadU(d, above + j - 2), hn::LoadU(d, above - stride + j - 1));
      const auto before = hn::Max(hn::LoadU(d, above + j - 1), hn::Sub(warped, warp_cost));
      const auto score = hn::Max(hn::Zero(d), hn::Add(before, gain));
      hn::StoreU(score, d, row + j);
      highest = hn::Max(highest, score);
    }
    if (const float score = hn::GetLane(hn::MaxOfLanes(d, highest)); score > best.score) best = {score, i};
  }
  return best;
}

}  // namespace oddnote::detect::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddnote::detect {

HWY_EXPORT(qmax_rows);

QmaxEnd accumulate_qmax(Matrix& cells, std::size_t width, const QmaxScoring& scoring) {
  return HWY_DYNAMIC_DISPATCH(qmax_rows)(cells, width, scoring);
}

}  // namespace oddnote::detect
#endif
