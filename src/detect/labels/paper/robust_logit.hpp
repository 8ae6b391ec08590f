#pragma once

#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/paper/sample.hpp"

namespace oddnote::detect::lu {

/// The paper's Algorithm 1 on a sample of two labels or more. A row's score is its largest error in
/// magnitude, and is flagged above three standard deviations of the scores. A confirmed row has no error.
/// Throws `Error` past 4,096 features, 1e8 rows x labels, or 2e9 rows x labels x features.
std::vector<Judgement> judge_by_robust_logit(const Sample& sample);

}  // namespace oddnote::detect::lu
