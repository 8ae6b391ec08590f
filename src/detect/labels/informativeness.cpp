#include <algorithm>
#include <cmath>

#include "detect/labels/whole_labels.hpp"
#include "stats/metrics.hpp"

namespace oddnote::detect::labels {
namespace {

// scripts/fit/labels.py fits the fractional constants, and constants.py the whole ones.
// Areas under the ROC curve of a label against the rest, two standard errors to the safe side. An item's only
// label is meant to describe it, and is judged unless it is shown not to; a tag must show that it does.
constexpr double kFaintSignal = 0.65;
constexpr double kClearSignal = 0.55;

}  // namespace

std::vector<Signal> measure_signals(const Examples& examples, const Candidates& candidates,
                                    std::span<const BaseScores> classifiers) {
  const Matrix fit = usual_sum(classifiers);
  std::vector<std::vector<double>> scores(examples.label_count());
  std::vector<std::vector<bool>> is_member(examples.label_count());
  for (std::size_t e = 0; e < examples.size(); ++e) {
    double mean = 0;  // some items are near to every label
    for (const float value : fit.row(e)) mean += value / fit.columns;
    for (std::size_t slot = 0; slot < fit.columns; ++slot) {
      const std::size_t label = candidates.label(e, slot);
      // Rivals were chosen for being near, so they are no fair sample of the rest.
      const bool chosen = candidates.width < examples.label_count() && slot <= Candidates::kRivals;
      if (slot > 0 && (chosen || std::ranges::count(examples.labels_of_item[examples.item[e]], label) > 0))
        continue;
      scores[label].push_back(fit(e, slot) - mean);
      is_member[label].push_back(slot == 0);
    }
  }
  std::vector<Signal> signals(examples.label_count(), Signal::unproven);
  for (std::size_t label = 0; label < signals.size(); ++label) {
    const Indices& members = examples.members[label];
    const double others = scores[label].size() - members.size();
    if (others == 0) continue;
    const double auc = stats::auc(scores[label], is_member[label]);
    const double error = auc_error(members.size(), others);
    const auto shared = std::ranges::count_if(
        members, [&](std::size_t e) { return examples.labels_of_item[examples.item[e]].size() > 1; });
    if (auc - 2 * error > kClearSignal) {
      signals[label] = Signal::clear;
    } else if (2 * shared > std::ssize(members) || std::max(auc, 0.5) + 2 * error < kFaintSignal) {
      signals[label] = Signal::none;
    }
  }
  return signals;
}

}  // namespace oddnote::detect::labels
