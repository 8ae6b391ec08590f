#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace oddnote::audio::rich {

/// Features as they are worked out, each under its name, so that names and values cannot fall out of step.
class FeatureList {
 public:
  std::vector<float> values;

  /// `name` must outlive the list. Several values are named `name_1`, `name_2` and so on.
  void add(std::string_view name, std::span<const float> group);
  void add(std::string_view name, float value) { add(name, {&value, 1}); }
  std::vector<std::string> names() const;

 private:
  std::vector<std::pair<std::string_view, std::size_t>> groups_;
};

/// The weighted mean of the features of a clip's passages.
class PassageMean {
 public:
  /// `weight` is above 0.
  void add(std::span<const float> values, double weight);
  std::vector<float> mean() const;

 private:
  std::vector<double> sums_;
  double weight_ = 0;
};

}  // namespace oddnote::audio::rich
