#include "dsp/mel.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

namespace oddnote::dsp {
namespace {

// Slaney's scale is linear up to 1 kHz, and above that has 27 steps to a factor of 6.4.
constexpr double kKneeHertz = 1000;
constexpr double kKneeMels = 15;
constexpr double kLogStep = 0.06875177742094912;  // ln(6.4) / 27

double to_mels(double hertz) {
  return hertz < kKneeHertz ? hertz * kKneeMels / kKneeHertz
                            : kKneeMels + std::log(hertz / kKneeHertz) / kLogStep;
}

double to_hertz(double mels) {
  return mels < kKneeMels ? mels * kKneeHertz / kKneeMels
                          : kKneeHertz * std::exp((mels - kKneeMels) * kLogStep);
}

}  // namespace

MelBank::MelBank(double rate, std::size_t size, std::size_t bands, double low, double high) {
  assert(low < high);
  const auto edge = [&](std::size_t i) {
    return to_hertz(std::lerp(to_mels(low), to_mels(high), double(i) / double(bands + 1)));
  };
  for (std::size_t band = 0; band < bands; ++band) {
    const double left = edge(band);
    const double centre = edge(band + 1);
    const double right = edge(band + 2);
    std::size_t first = 0;
    std::vector<float> weights;
    for (std::size_t bin = 0; bin <= size / 2; ++bin) {
      const double hertz = double(bin) * rate / double(size);
      const double height = std::min((hertz - left) / (centre - left), (right - hertz) / (right - centre));
      if (height <= 0) continue;
      if (weights.empty()) first = bin;
      weights.push_back(float(height * 2 / (right - left)));
    }
    filters_.emplace_back(first, std::move(weights), size / 2 + 1);
  }
}

void MelBank::apply(std::span<const float> power, std::span<float> out) const {
  weigh_bands(filters_, power, out);
}

}  // namespace oddnote::dsp
