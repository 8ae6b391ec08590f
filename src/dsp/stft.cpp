#include "dsp/stft.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "dsp/fft.hpp"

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

// Planning a transform costs as much as a drum hit's spectrogram, so each thread keeps the plans it has made.
struct Stft::Workspace {
  explicit Workspace(std::size_t size) : fft(size), window(hann_window(size)) {}

  static std::vector<std::unique_ptr<Workspace>>& spares() {
    thread_local std::vector<std::unique_ptr<Workspace>> unused;
    return unused;
  }

  RealFft fft;
  std::vector<float> window;
};

void Stft::Recycler::operator()(Workspace* workspace) const { Workspace::spares().emplace_back(workspace); }

Stft::Stft(std::size_t size, std::size_t hop) : hop_(hop), framer_(size, hop, size / 2) {
  auto& spares = Workspace::spares();
  const auto spare = std::ranges::find(spares, size, [](const auto& each) { return each->fft.size(); });
  workspace_.reset(spare == spares.end() ? new Workspace(size) : spare->release());
  if (spare != spares.end()) spares.erase(spare);
}

void Stft::push(std::span<const float> samples, const Sink& sink) {
  RealFft& fft = workspace_->fft;
  framer_.push(samples, [&](std::span<const float> frames, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
      sink(fft.power(frames.subspan(i * hop_, fft.size()), workspace_->window));
  });
}

void Stft::finish(const Sink& sink) { push(std::vector<float>(workspace_->fft.size() / 2), sink); }

}  // namespace oddnote::dsp
