#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "dsp/runs.hpp"

namespace oddnote::dsp {

/// Triangular filters of equal area on Slaney's mel scale, equal to `librosa.filters.mel`. It never changes
/// once made, so one `static const` bank serves all threads.
class MelBank {
 public:
  /// `rate`, `low` and `high` are in hertz; `size` is that of the transform.
  MelBank(double rate, std::size_t size, std::size_t bands, double low, double high);

  std::size_t bands() const { return filters_.size(); }
  /// Weighs the `size / 2 + 1` values of `power` into the `bands()` values of `out`.
  void apply(std::span<const float> power, std::span<float> out) const;

 private:
  std::vector<Band> filters_;
};

}  // namespace oddnote::dsp
