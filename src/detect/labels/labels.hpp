// Finds wrong labels on items that are described by rows of numbers.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::detect {

struct LabelledRows {
  const Matrix& features;         ///< one row of finite numbers per item
  std::span<const Claim> claims;  ///< an item may have none or several
  std::size_t label_count = 0;
  /// Per row, or empty. Copies of one recording share a number, and never vouch for each other.
  std::span<const std::size_t> cohorts;
  /// Artists, albums, speakers and the like, each a number per row. A group may be misfiled as a batch.
  std::span<const std::vector<std::size_t>> groupings;
  /// Claims that a person found wrong, and that no longer stand. With the confirmed ones they tell the rate
  /// of errors.
  std::span<const Claim> rejected;
};

/// Judges every claim by `options.method`. Throws `Error` for a method that it does not know.
Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options);

/// Judges every claim by a user's own out-of-sample probabilities: the features, with a column per label.
/// Throws `Error` when a value lies outside [0, 1].
Judgements judge_probabilities(const LabelledRows& rows, const JudgeOptions& options);

}  // namespace oddnote::detect
