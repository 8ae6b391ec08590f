#include "dsp/fft.hpp"

extern "C" {
#include <libavutil/tx.h>
}
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <new>
#include <numbers>
#include <vector>

#include "dsp/kernels.hpp"

namespace oddnote::dsp {

// Pairs of samples go through a complex transform of half the size, and the spectra of the even and the odd
// samples are then joined. FFmpeg's own real transform does the same, but joins them without vectors.
struct RealFft::Plan {
  explicit Plan(std::size_t size)
      : input(hwy::AllocateAligned<float>(size)),
        packed(hwy::AllocateAligned<float>(size + 2)),
        cosines(size / 2 + 1),
        sines(size / 2 + 1),
        real(size / 2 + 1),
        imaginary(size / 2 + 1),
        half(size / 2) {
    const float scale = 1;
    if (!input || !packed || av_tx_init(&context, &transform, AV_TX_FLOAT_FFT, 0, int(half), &scale, 0) < 0) {
      throw std::bad_alloc();
    }
    const auto step = std::polar(1.0, std::numbers::pi / double(half));
    std::complex<double> turn = 1;
    for (std::size_t k = 0; k <= half; ++k, turn *= step) {
      cosines[k] = float(turn.real());
      sines[k] = float(turn.imag());
    }
  }
  ~Plan() { av_tx_uninit(&context); }
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  void run() {
    transform(context, packed.get(), input.get(), sizeof(AVComplexFloat));
    std::copy_n(packed.get(), 2, packed.get() + 2 * half);
  }

  AVTXContext* context = nullptr;
  av_tx_fn transform = nullptr;
  hwy::AlignedFreeUniquePtr<float[]> input;
  hwy::AlignedFreeUniquePtr<float[]> packed;
  std::vector<float> cosines, sines, real, imaginary;
  std::vector<std::complex<float>> spectrum;
  std::size_t half;
};

RealFft::RealFft(std::size_t size) : size_(size) {
  assert(size >= 4 && std::has_single_bit(size));
  plan_ = std::make_unique<Plan>(size);
}

RealFft::RealFft(RealFft&&) noexcept = default;
RealFft::~RealFft() = default;

std::span<const std::complex<float>> RealFft::forward(std::span<const float> samples) {
  assert(samples.size() <= size_);
  Plan& plan = *plan_;
  std::fill(std::copy(samples.begin(), samples.end(), plan.input.get()), plan.input.get() + size_, 0.0F);
  plan.run();
  unpack_spectrum(plan.packed.get(), plan.cosines, plan.sines, plan.real, plan.imaginary);
  plan.spectrum.resize(plan.real.size());
  for (std::size_t k = 0; k < plan.real.size(); ++k) plan.spectrum[k] = {plan.real[k], plan.imaginary[k]};
  return plan.spectrum;
}

std::span<const float> RealFft::power(std::span<const float> samples, std::span<const float> window) {
  assert(samples.size() == size_ && window.size() == size_);
  Plan& plan = *plan_;
  multiply(samples, window, {plan.input.get(), size_});
  plan.run();
  unpack_power(plan.packed.get(), plan.cosines, plan.sines, plan.real);
  return plan.real;
}

}  // namespace oddnote::dsp
