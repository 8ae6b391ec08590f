// The paper's benchmark methods. It gives them no cut, but its precision and recall are equal for each, so
// they flag the worst 5%: the share that it plants.
#pragma once

#include <cstddef>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/paper/sample.hpp"

namespace oddnote::detect::lu {

/// Lloyd's k-means from the means of two labels or more. The score is a / (a + b), where a is the distance
/// to the centre that started at the row's label and b that to the nearest other centre. A row that has its
/// cluster's commonest label is never flagged; for the others that label is the suggestion.
std::vector<Judgement> judge_by_kmeans(const Sample& sample);

/// The score is the mean distance to the `k` nearest rows of the same label, or to all if there are fewer.
/// Throws `Error` for a label of more than 50,000 rows, as does `judge_by_lof`.
std::vector<Judgement> judge_by_knn(const Sample& sample, std::size_t k);

/// The score is the local outlier factor of Breunig et al. among the rows of the same label.
std::vector<Judgement> judge_by_lof(const Sample& sample, std::size_t k);

/// A judgement for each score, with the highest 5% flagged. Scores that tie at the cut are not.
std::vector<Judgement> flag_worst_share(const std::vector<double>& scores);

}  // namespace oddnote::detect::lu
