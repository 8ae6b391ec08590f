// Finds wrong labels on items that are described by rows of numbers.
#pragma once

#include <cstddef>
#include <span>

#include "core/judgement.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::detect {

struct LabelledRows {
  const Matrix& features;         ///< one row of finite numbers per item
  std::span<const Claim> claims;  ///< an item may have none or several
  std::size_t label_count = 0;
  /// Per row, or empty. Rows of one artist or one repeat cluster share a number and are left out together.
  std::span<const std::size_t> cohorts;
};

/// Judges every claim by `options.method`. Throws `Error` for a method that it does not know.
Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options);

/// Judges every claim by a user's own out-of-sample `probabilities`: a row per item, a column per label.
/// Throws `Error` when a value lies outside [0, 1].
Judgements judge_probabilities(const Matrix& probabilities, std::span<const Claim> claims,
                               const JudgeOptions& options);

}  // namespace oddnote::detect
