#include <algorithm>
#include <cmath>
#include <map>

#include "detect/labels/base_classifiers.hpp"
#include "dsp/kernels.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
constexpr float kCentreFloor = 1e-3F;  // squared distances below this all count as a perfect fit
// A centre of few members is itself off the mark, which adds to every distance from it.
constexpr float kCentreError = 0.5F;

float closeness_to_centre(std::span<const float> point, std::span<const float> mean, float weight) {
  return -std::log(kCentreFloor +
                   squared_distance(point, mean) / (1 + kCentreError / std::max(weight, 1.0F)));
}

}  // namespace

HeldOutCentres::HeldOutCentres(const TrainingSet& training, const Centres& centres, const Indices& held_out)
    : training_(training), centres_(centres) {
  for (const std::size_t e : held_out) {
    Centre& part = changed_[training.examples.label[e]];
    part.mean.resize(training.points.columns);
    part.weight += training.trust[e];
    dsp::add_scaled(training.points.row(training.examples.item[e]), -training.trust[e], part.mean);
  }
  for (auto& [label, centre] : changed_) {
    dsp::add_scaled(centres.means.row(label), centres.weights[label], centre.mean);
    centre.weight = centres.weights[label] - centre.weight;
    const auto scale = static_cast<float>(1 / centre.weight);
    for (float& value : centre.mean) value *= scale;
  }
}

float HeldOutCentres::fit(std::size_t example, std::size_t label) const {
  const std::span<const float> point = training_.points.row(training_.examples.item[example]);
  const auto changed = changed_.find(label);
  return changed == changed_.end()
             ? closeness_to_centre(point, centres_.means.row(label), centres_.weights[label])
             : closeness_to_centre(point, changed->second.mean, static_cast<float>(changed->second.weight));
}

Matrix centre_fit(const TrainingSet& training, const Centres& centres) {
  Matrix fit(training.examples.size(), training.candidates.width);
  for_cohorts(training.examples, [&](std::span<const Indices> cohorts) {
    for (const Indices& cohort : cohorts) {
      const HeldOutCentres rest(training, centres, cohort);
      for (const std::size_t e : cohort) {
        for (std::size_t slot = 0; slot < fit.columns; ++slot)
          fit(e, slot) = rest.fit(e, training.candidates.label(e, slot));
      }
    }
  });
  return fit;
}

}  // namespace oddnote::detect::labels
