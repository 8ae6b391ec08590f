#pragma once

#include <complex>
#include <cstddef>
#include <memory>
#include <span>

namespace oddnote::dsp {

/// The discrete Fourier transform of `size` real samples, a power of two from 4 up. Not normalised.
/// An object holds a workspace, so each thread needs its own. Results last until the next call.
class RealFft {
 public:
  explicit RealFft(std::size_t size);
  RealFft(RealFft&&) noexcept;
  ~RealFft();

  std::size_t size() const { return size_; }

  /// Bins 0 to `size / 2`. Fewer than `size` samples are padded with zeros.
  std::span<const std::complex<float>> forward(std::span<const float> samples);
  /// The squared magnitudes of those bins, for `size` samples multiplied by `window`.
  std::span<const float> power(std::span<const float> samples, std::span<const float> window);

 private:
  struct Plan;
  std::size_t size_;
  std::unique_ptr<Plan> plan_;
};

}  // namespace oddnote::dsp
