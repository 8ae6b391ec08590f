// The methods of Lu, Wu, Lu and Lerch, "An Unsupervised Approach to Anomaly Detection in Music Datasets"
// (SIGIR 2016). docs/paper-audio.md states the choices that the paper leaves open.
#pragma once

#include <string_view>

#include "core/judgement.hpp"
#include "detect/labels/labels.hpp"

namespace oddnote::detect {

/// True for `robust-logit`, `kmeans`, `knn` and `lof`. The last two also take a number of neighbours from
/// 1 to 100, as in `knn:5`.
bool is_paper_label_method(std::string_view method);

/// Judges every claim by one of those methods. As in the paper, cohorts play no part and nothing is random.
/// Throws `Error` for another method, and for a collection past the method's limit on size.
Judgements judge_by_paper(const LabelledRows& rows, const JudgeOptions& options);

}  // namespace oddnote::detect
