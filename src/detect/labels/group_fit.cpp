#include <unordered_map>

#include "core/parallel.hpp"
#include "detect/labels/base_classifiers.hpp"

namespace oddnote::detect::labels {
namespace {

// The trust that some examples put on each label.
struct Tally {
  Tally(const TrainingSet& training, const Indices& some) {
    for (const std::size_t e : some) {
      of_label[training.examples.label[e]] += training.trust[e];
      total += training.trust[e];
    }
  }

  double operator[](std::size_t label) const {
    const auto found = of_label.find(label);
    return found == of_label.end() ? 0 : found->second;
  }

  std::unordered_map<std::size_t, double> of_label;
  double total = 0;
};

}  // namespace

Matrix group_fit(const TrainingSet& training, std::span<const Partition> groupings) {
  Matrix fit(training.examples.size(), training.candidates.width);
  for (const Partition& grouping : groupings) {
    const std::vector<Indices> groups = groups_of(training.examples, grouping);
    parallel_for(groups.size(), [&](std::size_t g) {
      const Tally all(training, groups[g]);
      for (const Indices& cohort : split_by(groups[g], training.examples.cohort)) {
        const Tally own(training, cohort);
        const double scale = 1 / ((all.total - own.total + 1) * groupings.size());
        for (const std::size_t e : cohort) {
          for (std::size_t slot = 0; slot < fit.columns; ++slot) {
            const std::size_t label = training.candidates.label(e, slot);
            fit(e, slot) += static_cast<float>(scale * (all[label] - own[label]));
          }
        }
      }
    });
  }
  return fit;
}

}  // namespace oddnote::detect::labels
