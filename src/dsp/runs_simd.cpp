#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <utility>

#include "dsp/runs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dsp/runs_simd.cpp"
#include <hwy/foreach_target.h>  // must come first
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddnote::dsp::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using RunTag = hn::CappedTag<float, kRunStep>;
using RunVector = hn::Vec<RunTag>;

struct Sum {
  static constexpr float kStart = 0;
  HWY_INLINE RunVector operator()(RunVector a, RunVector b) const { return hn::Add(a, b); }
  HWY_INLINE float operator()(float a, float b) const { return a + b; }
};
struct Least {
  static constexpr float kStart = INFINITY;
  HWY_INLINE RunVector operator()(RunVector a, RunVector b) const { return hn::Min(a, b); }
  HWY_INLINE float operator()(float a, float b) const { return a < b ? a : b; }
};
struct Most {
  static constexpr float kStart = -INFINITY;
  HWY_INLINE RunVector operator()(RunVector a, RunVector b) const { return hn::Max(a, b); }
  HWY_INLINE float operator()(float a, float b) const { return a > b ? a : b; }
};

// out[i] = the lanes of `partial(i)`, joined. Four vectors are joined at once, in a third of the shuffles.
template <class Join, class Partial>
HWY_INLINE void join_lanes(float* out, std::size_t count, Partial partial) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < count; ++i) out[i] = hn::GetLane(partial(i));
#else
  const RunTag d;
  const Join join;
  const auto fold = [&](RunVector a, RunVector b)
                        HWY_ATTR { return join(hn::InterleaveLower(d, a, b), hn::InterleaveUpper(d, a, b)); };
  const auto four = [&](std::size_t a, std::size_t b, std::size_t c, std::size_t e) HWY_ATTR {
    std::array<float, kRunStep> halves;
    halves.fill(Join::kStart);
    hn::StoreU(fold(fold(partial(a), partial(c)), fold(partial(b), partial(e))), d, halves.data());
    std::array<float, 4> joined;
    for (std::size_t k = 0; k < 4; ++k) joined[k] = join(halves[k], halves[k + 4]);
    return joined;
  };
  std::size_t i = 0;
  for (; i + 4 <= count; i += 4) std::ranges::copy(four(i, i + 1, i + 2, i + 3), out + i);
  if (i == count) return;
  const auto rest = four(i, std::min(i + 1, count - 1), count - 1, count - 1);
  for (std::size_t k = 0; i + k < count; ++k) out[i + k] = rest[k];
#endif
}

template <class Join>
HWY_INLINE void join_runs(const float* values, const std::size_t* edges, float* out, std::size_t count) {
  const RunTag d;
  join_lanes<Join>(out, count, [&](std::size_t run) HWY_ATTR {
    auto joined = hn::Set(d, Join::kStart);
    for (std::size_t i = edges[run]; i < edges[run + 1]; i += hn::Lanes(d))
      joined = Join()(joined, hn::LoadU(d, values + i));
    return joined;
  });
}

HWY_INLINE RunVector partial_dot(const float* a, const float* b, std::size_t count) {
  const RunTag d;
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < count; i += hn::Lanes(d))
    sum = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), sum);
  return sum;
}

HWY_FLATTEN void sum_runs_kernel(const float* values, const std::size_t* edges, float* out,
                                 std::size_t count) {
  join_runs<Sum>(values, edges, out, count);
}

HWY_FLATTEN void extremes_kernel(const float* values, const std::size_t* edges, float* least, float* most,
                                 std::size_t count) {
  join_runs<Least>(values, edges, least, count);
  join_runs<Most>(values, edges, most, count);
}

HWY_FLATTEN void dot_runs_kernel(const float* a, const float* b, const std::size_t* edges, float* out,
                                 std::size_t count) {
  join_lanes<Sum>(out, count, [&](std::size_t run) HWY_ATTR {
    return partial_dot(a + edges[run], b + edges[run], edges[run + 1] - edges[run]);
  });
}

HWY_FLATTEN void weigh_bands_kernel(const Band* bands, const float* values, float* out, std::size_t count) {
  join_lanes<Sum>(out, count, [&](std::size_t i) HWY_ATTR {
    return partial_dot(values + bands[i].first, bands[i].weights.data(), bands[i].weights.size());
  });
}

// Six vectors of taps stay in registers if the compiler knows their number.
HWY_FLATTEN void strided_dots_kernel(const float* samples, const float* HWY_RESTRICT taps, std::size_t length,
                                     std::size_t step, float* HWY_RESTRICT out, std::size_t count) {
  const auto filter = [&](auto size) HWY_ATTR {
    join_lanes<Sum>(out, count,
                    [&](std::size_t i) HWY_ATTR { return partial_dot(samples + i * step, taps, size); });
  };
  constexpr std::integral_constant<std::size_t, 6 * kRunStep> kShort;
  length == kShort ? filter(kShort) : filter(length);
}

HWY_FLATTEN void measure_steps_kernel(const float* samples, float* energies, float* change_energies,
                                      float* peaks, std::size_t count) {
  const RunTag d;
  const auto over_step = [&](auto add) HWY_ATTR {
    return [&, add](std::size_t step) HWY_ATTR {
      auto joined = hn::Zero(d);
      for (std::size_t i = 0; i < kEnvelopeStep; i += hn::Lanes(d))
        joined = add(joined, samples + step * kEnvelopeStep + i + 1);
      return joined;
    };
  };
  join_lanes<Sum>(energies, count, over_step([&](RunVector sum, const float* at) HWY_ATTR {
                    return hn::MulAdd(hn::LoadU(d, at), hn::LoadU(d, at), sum);
                  }));
  join_lanes<Sum>(change_energies, count, over_step([&](RunVector sum, const float* at) HWY_ATTR {
                    const auto change = hn::Sub(hn::LoadU(d, at), hn::LoadU(d, at - 1));
                    return hn::MulAdd(change, change, sum);
                  }));
  join_lanes<Most>(peaks, count, over_step([&](RunVector most, const float* at) HWY_ATTR {
                     return hn::Max(most, hn::Mul(hn::LoadU(d, at), hn::LoadU(d, at)));
                   }));
}

}  // namespace oddnote::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddnote::dsp {

HWY_EXPORT(sum_runs_kernel);
HWY_EXPORT(extremes_kernel);
HWY_EXPORT(dot_runs_kernel);
HWY_EXPORT(weigh_bands_kernel);
HWY_EXPORT(strided_dots_kernel);
HWY_EXPORT(measure_steps_kernel);

void sum_runs(std::span<const float> values, Edges edges, std::span<float> out) {
  assert(edges.size() == out.size() + 1 && edges.back() <= values.size());
  HWY_DYNAMIC_DISPATCH(sum_runs_kernel)(values.data(), edges.data(), out.data(), out.size());
}

void dot_runs(std::span<const float> a, std::span<const float> b, Edges edges, std::span<float> out) {
  assert(edges.size() == out.size() + 1 && edges.back() <= std::min(a.size(), b.size()));
  HWY_DYNAMIC_DISPATCH(dot_runs_kernel)(a.data(), b.data(), edges.data(), out.data(), out.size());
}

void extremes_of_runs(std::span<const float> values, Edges edges, std::span<float> least,
                      std::span<float> most) {
  assert(edges.size() == most.size() + 1 && least.size() == most.size() && edges.back() <= values.size());
  HWY_DYNAMIC_DISPATCH(extremes_kernel)(values.data(), edges.data(), least.data(), most.data(), most.size());
}

Band::Band(std::size_t start, std::vector<float> given, std::size_t columns) : weights(std::move(given)) {
  const std::size_t size = (weights.size() + kRunStep - 1) / kRunStep * kRunStep;
  assert(size <= columns);
  first = std::min(start, columns - size);
  weights.insert(weights.begin(), start - first, 0);
  weights.resize(size);
}

void weigh_bands(std::span<const Band> bands, std::span<const float> values, std::span<float> out) {
  assert(bands.size() == out.size());
  HWY_DYNAMIC_DISPATCH(weigh_bands_kernel)(bands.data(), values.data(), out.data(), out.size());
}

void strided_dots(std::span<const float> samples, std::span<const float> taps, std::size_t step,
                  std::span<float> out) {
  assert(taps.size() % kRunStep == 0);
  assert(out.empty() || (out.size() - 1) * step + taps.size() <= samples.size());
  HWY_DYNAMIC_DISPATCH(strided_dots_kernel)
  (samples.data(), taps.data(), taps.size(), step, out.data(), out.size());
}

void measure_steps(std::span<const float> samples, std::span<float> energies,
                   std::span<float> change_energies, std::span<float> peaks) {
  assert(samples.size() > energies.size() * kEnvelopeStep);
  assert(change_energies.size() == energies.size() && peaks.size() == energies.size());
  HWY_DYNAMIC_DISPATCH(measure_steps_kernel)
  (samples.data(), energies.data(), change_energies.data(), peaks.data(), energies.size());
}

}  // namespace oddnote::dsp
#endif
