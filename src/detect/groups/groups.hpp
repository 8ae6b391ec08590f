// Finds the sequences that do not belong in their group.
#pragma once

#include <cstddef>
#include <span>

#include "core/judgement.hpp"
#include "notation/views/score_sketch.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote::detect {

struct LabelledSequences {
  std::span<const Sequence> sequences;  ///< of one alphabet, and none empty
  std::span<const Claim> claims;
  std::size_t label_count = 0;
  /// Empty, or for each melody the whole score that it was taken from, which may be null.
  std::span<const ScoreSketch* const> scores;
  /// Empty, or for each item the first of its family of versions. It narrows the search for other labels.
  std::span<const std::size_t> families;
};

/// Judges each claim by `options.method`: `auto`, or a method of Bountouridis et al.
/// Throws `Error` if the method is unknown.
Judgements judge_groups(const LabelledSequences& data, const JudgeOptions& options);

/// Whether the labels seem to name styles (composer, genre, region) rather than pieces: they are several and
/// large, and two members of one are mostly no closer than strangers.
bool labels_name_styles(const LabelledSequences& data, std::uint64_t seed);

}  // namespace oddnote::detect
