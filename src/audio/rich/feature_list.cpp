#include "audio/rich/feature_list.hpp"

namespace oddnote::audio::rich {

void FeatureList::add(std::string_view name, std::span<const float> group) {
  values.insert(values.end(), group.begin(), group.end());
  groups_.emplace_back(name, group.size());
}

std::vector<std::string> FeatureList::names() const {
  std::vector<std::string> all;
  for (const auto& [name, count] : groups_) {
    for (std::size_t k = 1; k <= count; ++k) {
      all.push_back(std::string(name) + (count == 1 ? "" : "_" + std::to_string(k)));
    }
  }
  return all;
}

void PassageMean::add(std::span<const float> values, double weight) {
  sums_.resize(values.size());
  for (std::size_t k = 0; k < values.size(); ++k) sums_[k] += weight * values[k];
  weight_ += weight;
}

std::vector<float> PassageMean::mean() const {
  std::vector<float> values;
  values.reserve(sums_.size());
  for (const double sum : sums_) values.push_back(static_cast<float>(sum / weight_));
  return values;
}

}  // namespace oddnote::audio::rich
