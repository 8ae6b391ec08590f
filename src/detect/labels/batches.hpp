// Errors that come together: an album, a speaker or an upload under one wrong label. The members vouch for
// each other, so each batch is held out whole and its members' evidence is pooled.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "detect/labels/base_classifiers.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {

struct Batch {
  Indices examples;  ///< of one label
  std::size_t rival = 0;
  double probability = 0;               ///< that they belong under `rival`
  std::size_t agreeing = 0;             ///< members that, with the batch held out, fit `rival` better
  std::optional<std::size_t> grouping;  ///< the one that names it, unless clustering found it
};

/// Batches that share no example. Tries the part of each named group under each label, and the clusters
/// within each label. `by_centre` and `neighbourhood` are those classifiers' results on `training`. Only
/// labels with a clear signal take part.
std::vector<Batch> find_batches(const TrainingSet& training, const Centres& centres, const Matrix& by_centre,
                                const Neighbourhood& neighbourhood, std::span<const Signal> signals,
                                std::span<const Partition> groupings);

}  // namespace oddnote::detect::labels
