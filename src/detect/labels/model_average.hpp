// Averages over the noise models, and lets a reviewer's verdicts say which of them hold.
#pragma once

#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/noise_model.hpp"

namespace oddnote::detect::labels {

/// What speaks against an example apart from the noise models.
struct OtherEvidence {
  float batch = 0;    ///< the probability that it is part of a misfiled batch
  float outlier = 0;  ///< the probability that it belongs to no label

  /// The probability that the claim is wrong, where the noise models give `alone`.
  double combined(double alone) const;
};

struct ModelAverage {
  Matrix posterior;  ///< per example and slot: the probability that it holds the true label; 0 in slot 0
  std::vector<float> cautious;  ///< per example: that its claim is wrong, by the models' cautious weights
  ErrorRate rate;               ///< among the claims that stand
};

/// Each model may have the odds of all errors wrong by a common factor, which only verdicts can show.
ModelAverage average_models(const Examples& examples, std::span<const NoiseModel> models,
                            std::span<const OtherEvidence> others);

}  // namespace oddnote::detect::labels
