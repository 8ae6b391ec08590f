#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstddef>

#include "dsp/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/kernels_simd.cpp"
#include <hwy/foreach_target.h>  // must come first
//
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddnote::dsp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Calls `step(tag, i)` with whole vectors, then with single lanes for the rest.
template <class Step>
HWY_INLINE void for_lanes(std::size_t count, Step step) {
  const hn::ScalableTag<float> wide;
  std::size_t i = 0;
  for (; i + hn::Lanes(wide) <= count; i += hn::Lanes(wide)) step(wide, i);
  for (; i < count; ++i) step(hn::CappedTag<float, 1>(), i);
}

void log_kernel(const float* values, float offset, float* out, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Log(d, hn::Add(hn::LoadU(d, values + i), hn::Set(d, offset))), d, out + i);
  });
}

void multiply_kernel(const float* a, const float* b, float* out, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Mul(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, out + i);
  });
}

void add_squares_kernel(const float* a, const float* b, float* out, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    const auto x = hn::LoadU(d, a + i);
    const auto y = hn::LoadU(d, b + i);
    hn::StoreU(hn::MulAdd(x, x, hn::Mul(y, y)), d, out + i);
  });
}

float dot_kernel(const float* a, const float* b, std::size_t count) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    odd = hn::MulAdd(hn::LoadU(d, a + i + lanes), hn::LoadU(d, b + i + lanes), odd);
  }
  if (i + lanes <= count) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    i += lanes;
  }
  float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

HWY_FLATTEN void decimate_kernel(const float* samples, const float* taps, std::size_t tap_count,
                                 std::size_t step, float* out, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) out[i] = dot_kernel(taps, samples + i * step, tap_count);
}

void add_scaled_kernel(const float* values, float scale, float* out, std::size_t count) {
  for_lanes(count, [=](auto d, std::size_t i) HWY_ATTR {
    hn::StoreU(hn::MulAdd(hn::LoadU(d, values + i), hn::Set(d, scale), hn::LoadU(d, out + i)), d, out + i);
  });
}

Moments moments_kernel(const float* values, std::size_t count) {
  const hn::ScalableTag<float> d;
  const std::size_t lanes = hn::Lanes(d);
  auto sums = hn::Zero(d);
  auto squares = hn::Zero(d);
  std::size_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    const auto x = hn::LoadU(d, values + i);
    const auto y = hn::LoadU(d, values + i + lanes);
    sums = hn::Add(sums, hn::Add(x, y));
    squares = hn::Add(squares, hn::MulAdd(x, x, hn::Mul(y, y)));
  }
  Moments total{hn::GetLane(hn::SumOfLanes(d, sums)), hn::GetLane(hn::SumOfLanes(d, squares))};
  for (; i < count; ++i) {
    total.sum += values[i];
    total.squares += values[i] * values[i];
  }
  return total;
}

float peak_kernel(const float* values, std::size_t count) {
  const hn::ScalableTag<float> d;
  auto peaks = hn::Zero(d);
  std::size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d))
    peaks = hn::Max(peaks, hn::Abs(hn::LoadU(d, values + i)));
  float largest = hn::GetLane(hn::MaxOfLanes(d, peaks));
  for (; i < count; ++i) largest = std::max(largest, std::abs(values[i]));
  return largest;
}

void count_reaching_kernel(const float* values, std::size_t count, const float* levels, std::size_t* out) {
  const float a = levels[0], b = levels[1], c = levels[2];
  std::size_t over_a = 0, over_b = 0, over_c = 0;
  for_lanes(count, [&](auto d, std::size_t i) HWY_ATTR {
    const auto size = hn::Abs(hn::LoadU(d, values + i));
    over_a += hn::CountTrue(d, hn::Ge(size, hn::Set(d, a)));
    over_b += hn::CountTrue(d, hn::Ge(size, hn::Set(d, b)));
    over_c += hn::CountTrue(d, hn::Ge(size, hn::Set(d, c)));
  });
  out[0] = over_a;
  out[1] = over_b;
  out[2] = over_c;
}

std::size_t closest_match_kernel(const float* values, const float* pattern, std::size_t stride,
                                 std::size_t count) {
  float least = INFINITY;
  std::size_t closest = 0;
  for_lanes(count, [&](auto d, std::size_t i) HWY_ATTR {
    auto sum = hn::Zero(d);
    for (std::size_t t = 0; t < kPatternTaps; ++t) {
      const auto gap = hn::Sub(hn::LoadU(d, values + i + t * stride), hn::Set(d, pattern[t * stride]));
      sum = hn::MulAdd(gap, gap, sum);
    }
    if (hn::AllFalse(d, hn::Lt(sum, hn::Set(d, least)))) return;
    const auto smallest = hn::MinOfLanes(d, sum);
    least = hn::GetLane(smallest);
    closest = i + hn::FindFirstTrue(d, hn::Eq(sum, smallest));
  });
  return closest;
}

void sum_runs_kernel(const float* values, std::size_t length, float* out, std::size_t count) {
  const hn::CappedTag<float, 8> d;
  for (std::size_t run = 0; run < count; ++run, values += length) {
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < length; i += hn::Lanes(d)) sum = hn::Add(sum, hn::LoadU(d, values + i));
    out[run] = hn::GetLane(hn::SumOfLanes(d, sum));
  }
}

void weigh_bands_kernel(std::span<const Band> bands, const float* values, float* out) {
  const hn::CappedTag<float, Band::kStep> d;
  for (const Band& band : bands) {
    auto sum = hn::Zero(d);
    for (std::size_t i = 0; i < band.weights.size(); i += hn::Lanes(d)) {
      sum = hn::MulAdd(hn::LoadU(d, values + band.first + i), hn::LoadU(d, band.weights.data() + i), sum);
    }
    *out++ = hn::GetLane(hn::SumOfLanes(d, sum));
  }
}

// Bins k and half - k come from the same two inputs, so each step writes both.
void unpack_kernel(const float* packed, const float* cosines, const float* sines, float* real,
                   float* imaginary, std::size_t half) {
  for_lanes(half / 2 + 1, [=](auto d, std::size_t k) HWY_ATTR {
    const std::size_t mirror = half - k - (hn::Lanes(d) - 1);
    hn::Vec<decltype(d)> low_re, low_im, high_re, high_im;
    hn::LoadInterleaved2(d, packed + 2 * k, low_re, low_im);
    hn::LoadInterleaved2(d, packed + 2 * mirror, high_re, high_im);
    const auto scale = hn::Set(d, 0.5F);
    high_re = hn::Mul(hn::Reverse(d, high_re), scale);
    high_im = hn::Mul(hn::Reverse(d, high_im), scale);
    const auto even_re = hn::MulAdd(low_re, scale, high_re);
    const auto even_im = hn::MulSub(low_im, scale, high_im);
    const auto odd_re = hn::MulAdd(low_im, scale, high_im);
    const auto odd_im = hn::NegMulAdd(low_re, scale, high_re);
    const auto cosine = hn::LoadU(d, cosines + k);
    const auto sine = hn::LoadU(d, sines + k);
    const auto turned_re = hn::MulAdd(odd_re, cosine, hn::Mul(odd_im, sine));
    const auto turned_im = hn::NegMulAdd(odd_re, sine, hn::Mul(odd_im, cosine));
    hn::StoreU(hn::Add(even_re, turned_re), d, real + k);
    hn::StoreU(hn::Add(even_im, turned_im), d, imaginary + k);
    hn::StoreU(hn::Reverse(d, hn::Sub(even_re, turned_re)), d, real + mirror);
    hn::StoreU(hn::Reverse(d, hn::Sub(turned_im, even_im)), d, imaginary + mirror);
  });
}

}  // namespace oddnote::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddnote::dsp {

HWY_EXPORT(log_kernel);
HWY_EXPORT(multiply_kernel);
HWY_EXPORT(add_squares_kernel);
HWY_EXPORT(dot_kernel);
HWY_EXPORT(decimate_kernel);
HWY_EXPORT(add_scaled_kernel);
HWY_EXPORT(moments_kernel);
HWY_EXPORT(peak_kernel);
HWY_EXPORT(count_reaching_kernel);
HWY_EXPORT(closest_match_kernel);
HWY_EXPORT(sum_runs_kernel);
HWY_EXPORT(weigh_bands_kernel);
HWY_EXPORT(unpack_kernel);

void log(std::span<const float> values, float offset, std::span<float> out) {
  assert(values.size() == out.size());
  HWY_DYNAMIC_DISPATCH(log_kernel)(values.data(), offset, out.data(), out.size());
}

void multiply(std::span<const float> a, std::span<const float> b, std::span<float> out) {
  assert(a.size() == out.size() && b.size() == out.size());
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(a.data(), b.data(), out.data(), out.size());
}

void add_squares(std::span<const float> a, std::span<const float> b, std::span<float> out) {
  assert(a.size() == out.size() && b.size() == out.size());
  HWY_DYNAMIC_DISPATCH(add_squares_kernel)(a.data(), b.data(), out.data(), out.size());
}

float dot(std::span<const float> a, std::span<const float> b) {
  assert(a.size() == b.size());
  return HWY_DYNAMIC_DISPATCH(dot_kernel)(a.data(), b.data(), a.size());
}

void decimate(std::span<const float> samples, std::span<const float> taps, std::size_t step,
              std::span<float> out) {
  assert(out.empty() || (out.size() - 1) * step + taps.size() <= samples.size());
  HWY_DYNAMIC_DISPATCH(decimate_kernel)
  (samples.data(), taps.data(), taps.size(), step, out.data(), out.size());
}

void add_scaled(std::span<const float> values, float scale, std::span<float> out) {
  assert(values.size() == out.size());
  HWY_DYNAMIC_DISPATCH(add_scaled_kernel)(values.data(), scale, out.data(), out.size());
}

Moments moments(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(moments_kernel)(values.data(), values.size());
}

float peak(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(peak_kernel)(values.data(), values.size());
}

std::array<std::size_t, 3> count_reaching(std::span<const float> values, const std::array<float, 3>& levels) {
  std::array<std::size_t, 3> counts{};
  HWY_DYNAMIC_DISPATCH(count_reaching_kernel)(values.data(), values.size(), levels.data(), counts.data());
  return counts;
}

std::size_t closest_match(const float* values, const float* pattern, std::size_t stride, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(closest_match_kernel)(values, pattern, stride, count);
}

void sum_runs(std::span<const float> values, std::span<float> out) {
  assert(values.size() % (8 * out.size()) == 0);
  HWY_DYNAMIC_DISPATCH(sum_runs_kernel)(values.data(), values.size() / out.size(), out.data(), out.size());
}

void weigh_bands(std::span<const Band> bands, std::span<const float> values, std::span<float> out) {
  assert(bands.size() == out.size());
  HWY_DYNAMIC_DISPATCH(weigh_bands_kernel)(bands, values.data(), out.data());
}

void unpack_spectrum(const float* packed, std::span<const float> cosines, std::span<const float> sines,
                     std::span<float> real, std::span<float> imaginary) {
  HWY_DYNAMIC_DISPATCH(unpack_kernel)
  (packed, cosines.data(), sines.data(), real.data(), imaginary.data(), real.size() - 1);
}

}  // namespace oddnote::dsp
#endif
