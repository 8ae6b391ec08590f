// The makings of a vector of style features.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace oddnote::notation {

/// Counts in the bins from `kFirst` to `kLast`. A value beyond them counts in the nearest.
template <int kFirst, int kLast>
class Histogram {
 public:
  void add(int bin, float weight = 1) { counts_[std::clamp(bin, kFirst, kLast) - kFirst] += weight; }

  /// The square roots of the shares, whose errors are about equal whatever the share.
  void append_to(std::vector<float>& features) const {
    const float total = std::max(std::reduce(counts_.begin(), counts_.end()), 1e-9F);
    for (const float count : counts_) features.push_back(std::sqrt(count / total));
  }

 private:
  std::array<float, kLast - kFirst + 1> counts_{};
};

/// A mean and a deviation.
class Moments {
 public:
  void add(double value) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
  }
  double count() const { return count_; }
  double mean() const { return sum_ / std::max(count_, 1.0); }

  void append_to(std::vector<float>& features) const {
    features.push_back(static_cast<float>(mean()));
    features.push_back(
        static_cast<float>(std::sqrt(std::max(0.0, squares_ / std::max(count_, 1.0) - mean() * mean()))));
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

/// About twice the binary logarithm of a length, read from its bits: 0 for 1, 1 for 1.5, 2 for 2, -1 for
/// 0.75.
inline int half_octaves(double length) {
  constexpr float kCentring = 1.2F;  // puts plain and dotted lengths well inside their bins
  return static_cast<int>(std::bit_cast<std::uint32_t>(kCentring * static_cast<float>(length)) >> 22) -
         2 * 127;
}

}  // namespace oddnote::notation
