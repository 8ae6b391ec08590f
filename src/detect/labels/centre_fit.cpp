#include <algorithm>
#include <cmath>
#include <map>

#include "detect/labels/base_classifiers.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr float kCentreFloor = 1e-3F;  // squared distances below this all count as a perfect fit
// A centre of few members is itself off the mark, which adds to every distance from it.
constexpr float kCentreError = 0.5F;

struct Centre {
  std::vector<float> mean;
  float weight = 0;
};

// The centres of the labels that `cohort` has a part in, without that part.
std::map<std::size_t, Centre> centres_without(const TrainingSet& training, const Centres& centres,
                                              const Indices& cohort) {
  std::map<std::size_t, Centre> rest;
  for (const std::size_t e : cohort) {
    const std::size_t label = training.examples.label[e];
    const std::span<const float> mean = centres.means.row(label);
    Centre& centre =
        rest.try_emplace(label, Centre{{mean.begin(), mean.end()}, centres.weights[label]}).first->second;
    centre.weight -= training.trust[e];
    const float share = training.trust[e] / centre.weight;
    for (float& value : centre.mean) value *= 1 + share;
    add_scaled(centre.mean, training.points.row(training.examples.item[e]), -share);
  }
  return rest;
}

float closeness_to_centre(std::span<const float> point, std::span<const float> mean, float weight) {
  return -std::log(kCentreFloor +
                   squared_distance(point, mean) / (1 + kCentreError / std::max(weight, 1.0F)));
}

}  // namespace

Matrix centre_fit(const TrainingSet& training, const Centres& centres) {
  Matrix fit(training.examples.size(), training.candidates.width);
  for_cohorts(training.examples, [&](std::span<const Indices> cohorts) {
    for (const Indices& cohort : cohorts) {
      const std::map<std::size_t, Centre> rest = centres_without(training, centres, cohort);
      for (const std::size_t e : cohort) {
        const std::span<const float> point = training.points.row(training.examples.item[e]);
        for (std::size_t slot = 0; slot < fit.columns; ++slot) {
          const std::size_t label = training.candidates.label(e, slot);
          const auto changed = rest.find(label);
          fit(e, slot) = changed == rest.end()
                             ? closeness_to_centre(point, centres.means.row(label), centres.weights[label])
                             : closeness_to_centre(point, changed->second.mean, changed->second.weight);
        }
      }
    }
  });
  return fit;
}

}  // namespace oddnote::detect::labels
