#include "dsp/stft.hpp"

#include <cassert>
#include <complex>
#include <numbers>

namespace oddnote::dsp {

std::vector<float> hann_window(std::size_t size) {
  std::vector<float> window(size);
  const auto step = std::polar(1.0, 2 * std::numbers::pi / double(size));
  std::complex<double> turn = 1;  // far cheaper than a cosine for each value, which short clips would feel
  for (float& value : window) {
    value = float(0.5 - 0.5 * turn.real());
    turn *= step;
  }
  return window;
}

std::vector<float> low_pass_taps(std::size_t size, double cutoff) {
  std::vector<float> taps = hann_window(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double angle = 2 * std::numbers::pi * cutoff * (double(i) - double(size) / 2);
    if (angle != 0) taps[i] *= float(std::sin(angle) / angle);
  }
  return taps;
}

Stft::Stft(std::size_t size, std::size_t hop)
    : fft_(size), hop_(hop), window_(hann_window(size)), pending_(size / 2) {
  assert(hop > 0 && hop <= size);
}

void Stft::push(std::span<const float> samples, const Sink& sink) {
  pending_.insert(pending_.end(), samples.begin(), samples.end());
  std::size_t start = 0;
  for (; start + fft_.size() <= pending_.size(); start += hop_) {
    sink(fft_.power({pending_.data() + start, fft_.size()}, window_));
  }
  pending_.erase(pending_.begin(), pending_.begin() + std::ptrdiff_t(start));
}

void Stft::finish(const Sink& sink) { push(std::vector<float>(fft_.size() / 2), sink); }

}  // namespace oddnote::dsp
