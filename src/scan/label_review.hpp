// The review of labels, over all parts together: what the verdicts so far show, and what to judge next.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "scan/survey.hpp"

namespace oddnote::scanning {

struct JudgedPart {
  const Part* part = nullptr;
  JudgeOptions options;
  Judgements judgements;
  std::vector<std::size_t> review_order;  ///< per claim, as `ItemResult::review_order`
};

struct LabelReview {
  ReviewState state;
  std::optional<WrongShare> wrong_share;
};

/// Sets the parts' review orders, and corrects their scores and flags by the verdicts.
LabelReview review_labels(const Survey& survey, std::span<JudgedPart> parts);

}  // namespace oddnote::scanning
