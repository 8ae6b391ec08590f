// Finds wrong labels on items that are described by rows of numbers. docs/labels.md explains each step.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/feature_rows.hpp"
#include "core/judgement.hpp"
#include "detect/labels/parameters.hpp"

namespace oddnote::detect {

/// "This rater gave this item this label." Raters are numbered from 0.
struct RaterVote {
  std::size_t item = 0;
  std::size_t label = 0;
  std::size_t rater = 0;
};

struct LabelledRows {
  FeatureRows features;           ///< one row of finite numbers per item
  std::span<const Claim> claims;  ///< an item may have none or several
  std::size_t label_count = 0;
  /// Per row, or empty. Copies of one recording share a number, and never vouch for each other.
  std::span<const std::size_t> cohorts;
  /// Artists, albums, speakers and the like, each a number per row. A group may be misfiled as a batch.
  std::span<const std::vector<std::size_t>> groupings;
  /// Claims that a verdict overturned. With the confirmed ones they teach the noise model.
  std::span<const Claim> rejected;
  /// The items of the test split, if there is one and others to train on.
  std::span<const std::size_t> test_items;
  LabelParameters parameters;
};

/// Judges every claim by `options.method`. Throws `Error` for a method that it does not know.
Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options);

/// Judges every claim by a user's own out-of-sample probabilities: the features, with a column per label.
/// Throws `Error` when a value lies outside [0, 1].
Judgements judge_probabilities(const LabelledRows& rows, const JudgeOptions& options);

/// Judges every claim by the raters' votes and the features together, taking each item to have one true
/// label. The claims of an item without votes count as those of one more, unnamed rater.
Judgements judge_votes(const LabelledRows& rows, std::span<const RaterVote> votes,
                       const JudgeOptions& options);

/// A claim for each item: the label that a verdict confirms, or else the majority's, with ties decided by
/// lot.
std::vector<Claim> majority_claims(const LabelledRows& rows, std::span<const RaterVote> votes);

/// Judges labels that are numbers, by regression. `values` has one for each label: NaN if it is no number.
Judgements judge_numbers(const LabelledRows& rows, std::span<const double> values,
                         const JudgeOptions& options);

}  // namespace oddnote::detect
