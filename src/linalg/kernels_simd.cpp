#include <algorithm>
#include <cstddef>

#include "linalg/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/kernels_simd.cpp"
#include <hwy/foreach_target.h>  // must come first
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddnote::linalg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Six rows of 16 sums fill 12 of the 16 registers of AVX2.
void half_strip(const float* const* rows, const float* panel, std::size_t depth, float* const* out) {
  const hn::CappedTag<float, kPanelWidth / 2> d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t c = 0; c < kPanelWidth; c += 2 * lanes) {
    // Named one by one: vectors of unknown length cannot form an array.
    auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0;
    auto b0 = a0, b1 = a0, b2 = a0, b3 = a0, b4 = a0, b5 = a0;
    for (std::size_t k = 0; k < depth; ++k) {
      const auto left = hn::LoadU(d, panel + k * kPanelWidth + c);
      const auto right = hn::LoadU(d, panel + k * kPanelWidth + c + lanes);
      const auto add = [&](std::size_t r, auto& a, auto& b) HWY_ATTR {
        const auto value = hn::Set(d, rows[r][k]);
        a = hn::MulAdd(value, left, a);
        b = hn::MulAdd(value, right, b);
      };
      add(0, a0, b0), add(1, a1, b1), add(2, a2, b2), add(3, a3, b3), add(4, a4, b4), add(5, a5, b5);
    }
    const auto store = [&](std::size_t r, auto a, auto b) HWY_ATTR {
      hn::StoreU(a, d, out[r] + c);
      hn::StoreU(b, d, out[r] + c + lanes);
    };
    store(0, a0, b0), store(1, a1, b1), store(2, a2, b2), store(3, a3, b3), store(4, a4, b4),
        store(5, a5, b5);
  }
}

void strip_kernel(const float* const* rows, std::size_t height, const float* panel, std::size_t depth,
                  float* const* out) {
  const hn::CappedTag<float, kPanelWidth> d;
  if (hn::Lanes(d) < kPanelWidth || height <= kStripHeight / 2) {
    for (std::size_t r = 0; r < height; r += kStripHeight / 2) half_strip(rows + r, panel, depth, out + r);
    return;
  }
  auto a0 = hn::Zero(d), a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0;
  auto b0 = a0, b1 = a0, b2 = a0, b3 = a0, b4 = a0, b5 = a0;
  const auto each_row = [&](const auto& visit) HWY_ATTR {
    visit(0, a0), visit(1, a1), visit(2, a2), visit(3, a3), visit(4, a4), visit(5, a5);
    visit(6, b0), visit(7, b1), visit(8, b2), visit(9, b3), visit(10, b4), visit(11, b5);
  };
  for (std::size_t k = 0; k < depth; ++k) {
    const auto across = hn::LoadU(d, panel + k * kPanelWidth);
    each_row([&](std::size_t r, auto& sum)
                 HWY_ATTR { sum = hn::MulAdd(hn::Set(d, rows[r][k]), across, sum); });
  }
  each_row([&](std::size_t r, auto& sum) HWY_ATTR { hn::StoreU(sum, d, out[r]); });
}

void descend_kernel(const float* level, const float* queries, std::size_t count, std::uint32_t* places) {
  const hn::CappedTag<float, kNodeWidth> d;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = places[i] * kNodeWidth;
    std::size_t end = first;
    for (std::size_t k = 0; k < kNodeWidth; k += hn::Lanes(d))
      end += hn::CountTrue(d, hn::Le(hn::LoadU(d, level + first + k), hn::Set(d, queries[i])));
    places[i] = static_cast<std::uint32_t>(end - 1);
  }
}

float distance_kernel(const float* a, const float* b, std::size_t count) {
  const hn::CappedTag<float, kPanelWidth / 2> d;
  const std::size_t lanes = hn::Lanes(d);
  const auto add = [&](std::size_t i, auto& sums) HWY_ATTR {
    const auto gap = hn::Sub(hn::LoadU(d, a + i), hn::LoadU(d, b + i));
    sums = hn::MulAdd(gap, gap, sums);
  };
  auto even = hn::Zero(d), odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) add(i, even), add(i + lanes, odd);
  for (; i + lanes <= count; i += lanes) add(i, even);
  float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < count; ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

std::size_t least_below_kernel(const float* values, std::size_t count, float limit) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  auto even = hn::Set(d, limit), odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    even = hn::Min(hn::LoadU(d, values + i), even);
    odd = hn::Min(hn::LoadU(d, values + i + lanes), odd);
  }
  float least = hn::GetLane(hn::MinOfLanes(d, hn::Min(even, odd)));
  for (; i < count; ++i) least = values[i] < least ? values[i] : least;
  if (!(least < limit)) return count;
  for (i = 0; i + lanes <= count; i += lanes) {
    const auto lane = hn::FindFirstTrue(d, hn::Eq(hn::LoadU(d, values + i), hn::Set(d, least)));
    if (lane >= 0) return i + lane;
  }
  return std::find(values + i, values + count, least) - values;
}

void decay_kernel(float* values, std::size_t count, float rate) {
  const auto step = [=](auto d, std::size_t i) HWY_ATTR {
    // Results stop at exp(-30), so that products of two are never subnormal, which is slow.
    const auto exponent = hn::Max(hn::Mul(hn::LoadU(d, values + i), hn::Set(d, rate)), hn::Set(d, -30.0F));
    hn::StoreU(hn::Exp(d, exponent), d, values + i);
  };
  const hn::ScalableTag<float> wide;
  std::size_t i = 0;
  for (; i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) step(wide, i);
  for (; i < count; ++i) step(hn::CappedTag<float, 1>(), i);
}

}  // namespace oddnote::linalg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddnote::linalg {

HWY_EXPORT(strip_kernel);
HWY_EXPORT(descend_kernel);
HWY_EXPORT(distance_kernel);
HWY_EXPORT(least_below_kernel);
HWY_EXPORT(decay_kernel);

void multiply_strip(std::span<const float* const, kStripHeight> rows, std::size_t height, const float* panel,
                    std::size_t depth, std::span<float* const, kStripHeight> out) {
  HWY_DYNAMIC_DISPATCH(strip_kernel)(rows.data(), height, panel, depth, out.data());
}

void descend(std::span<const float> level, std::span<const float> queries, std::span<std::uint32_t> places) {
  HWY_DYNAMIC_DISPATCH(descend_kernel)(level.data(), queries.data(), queries.size(), places.data());
}

float squared_distance(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(distance_kernel)(a.data(), b.data(), a.size());
}

std::size_t least_below(std::span<const float> values, float limit) {
  return HWY_DYNAMIC_DISPATCH(least_below_kernel)(values.data(), values.size(), limit);
}

void decay(std::span<float> values, float rate) {
  HWY_DYNAMIC_DISPATCH(decay_kernel)(values.data(), values.size(), rate);
}

}  // namespace oddnote::linalg
#endif
