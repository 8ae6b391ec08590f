#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/ballot.hpp"
#include "detect/labels/noise_model.hpp"

namespace oddnote::detect::labels {

/// All that is concluded about the examples.
struct Opinions {
  Ballot ballot;
  Beliefs beliefs;
  Matrix strangeness;  ///< per slot; zeros when there are no features to measure it by

  /// The probability that the example's label is wrong, because another is right or none is.
  double doubt(std::size_t example) const;
};

/// A result in which no claim has a score yet, for that `reason`.
Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason);

/// Writes the opinions into such a result: all but neighbours, clusters and map.
void deliver(const Examples& examples, const Opinions& opinions, const JudgeOptions& options,
             Judgements& result);

}  // namespace oddnote::detect::labels
