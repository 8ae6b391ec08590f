#include "align/multiple/correlation.hpp"

extern "C" {
#include <libavutil/tx.h>
}
#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <bit>
#include <map>
#include <new>

namespace oddnote::align {
namespace {

// A forward complex FFT with its buffers.
class Transform {
 public:
  explicit Transform(std::size_t size)
      : input_(hwy::AllocateAligned<AVComplexFloat>(size)),
        output_(hwy::AllocateAligned<AVComplexFloat>(size)) {
    const float scale = 1;
    if (!input_ || !output_ || av_tx_init(&context_, &run_, AV_TX_FLOAT_FFT, 0, int(size), &scale, 0) < 0) {
      throw std::bad_alloc();
    }
  }
  ~Transform() { av_tx_uninit(&context_); }
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;

  AVComplexFloat* input() { return input_.get(); }
  const AVComplexFloat* run() {
    run_(context_, output_.get(), input_.get(), sizeof(AVComplexFloat));
    return output_.get();
  }

 private:
  AVTXContext* context_ = nullptr;
  av_tx_fn run_ = nullptr;
  hwy::AlignedFreeUniquePtr<AVComplexFloat[]> input_, output_;
};

}  // namespace

// A channel of the reversed first profile is the real part of a signal, and that of the second its imaginary
// part. The signal's convolution with itself then has twice the wanted correlation as its imaginary part, so
// a channel costs one transform, and one more brings their sum back.
std::vector<float> correlate(const Profile& first, const Profile& second) {
  const std::size_t lags = first.width() + second.width() - 1;
  const std::size_t size = std::bit_ceil(std::max<std::size_t>(lags, 2));
  thread_local std::map<std::size_t, Transform> transforms;
  Transform& fft = transforms.try_emplace(size, size).first->second;
  AVComplexFloat* signal = fft.input();

  std::vector<AVComplexFloat> sum(size);
  for (std::size_t channel = 0; channel < std::min(kCorrelationChannels, first.code_count()); ++channel) {
    std::fill_n(signal, size, AVComplexFloat{});
    bool shared = false;
    for (std::size_t code = channel; code < first.code_count(); code += kCorrelationChannels) {
      if (first.of_code(code).empty() || second.of_code(code).empty()) continue;
      shared = true;
      for (const auto& entry : first.of_code(code))
        signal[first.width() - 1 - entry.column].re += entry.share;
      for (const auto& entry : second.of_code(code)) signal[entry.column].im += entry.share;
    }
    if (!shared) continue;
    const AVComplexFloat* spectrum = fft.run();
    for (std::size_t k = 0; k < size; ++k) {
      sum[k].re += spectrum[k].re * spectrum[k].re - spectrum[k].im * spectrum[k].im;
      sum[k].im += 2 * spectrum[k].re * spectrum[k].im;
    }
  }

  std::ranges::copy(sum, signal);
  const AVComplexFloat* backwards =
      fft.run();  // a second forward transform inverts the first, in reverse order
  std::vector<float> correlation(lags);
  for (std::size_t k = 0; k < lags; ++k)
    correlation[k] = backwards[(size - k) & (size - 1)].im / float(2 * size);
  return correlation;
}

}  // namespace oddnote::align
