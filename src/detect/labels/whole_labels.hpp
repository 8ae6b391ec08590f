// Findings about whole labels.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/calibration.hpp"
#include "detect/labels/candidates.hpp"
#include "detect/labels/examples.hpp"

namespace oddnote::detect::labels {

/// The standard error of an area under the ROC curve, where two samples of these sizes do not differ.
inline double auc_error(double size, double other_size) {
  return std::sqrt((1 / size + 1 / other_size) / 12);
}

/// Whether the classifiers can tell a label's items from the rest. Of a licence among genres they say
/// nothing.
enum class Signal : std::uint8_t { none, unproven, clear };

/// Per label.
std::vector<Signal> measure_signals(const Examples& examples, const Candidates& candidates,
                                    std::span<const BaseScores> classifiers);

/// Two labels that the features cannot tell from each other, though they can tell them from the rest.
struct Overlap {
  std::size_t label = 0;
  std::size_t other_label = 0;
  double separation = 0;  ///< the area under the ROC curve between them
};

/// `predicted` is the probability of each slot from the features alone.
std::vector<Overlap> find_overlaps(const Examples& examples, const Candidates& candidates,
                                   const Matrix& predicted, std::span<const Signal> signals);
LabelJudgement describe(const Examples& examples, const Overlap& overlap);

/// At most one tight cluster per label that sits apart from its other items. Either view may show it.
std::vector<LabelJudgement> find_clusters(const Examples& examples, const Views& views);

}  // namespace oddnote::detect::labels
