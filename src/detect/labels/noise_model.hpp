// How a true label becomes the given one. Several models of that are fitted, since the data seldom settle it.
#pragma once

#include <span>
#include <vector>

#include "detect/labels/calibration.hpp"

namespace oddnote::detect::labels {

/// A calibration of the classifiers and a rate of errors, fitted together to the claims themselves.
struct NoiseFit {
  Calibration calibration;
  double error_rate = 0;
  Probabilities probabilities;
  std::vector<float> log_likelihoods;  ///< of each claim
  double log_likelihood = 0;           ///< their sum, less the calibration's penalty
};

/// The fit in which wrong labels fall at random. Keeps references to `candidates` and `classifiers`.
NoiseFit fit_random_errors(const Examples& examples, const Candidates& candidates,
                           std::span<const BaseScores> classifiers);

struct NoiseModel {
  Matrix odds;        ///< per example and slot: that it holds the true label, against the claim; 0 in slot 0
  double weight = 0;  ///< the probability of this model, given the claims
  /// The same, without the guess that uneven labels were chosen by ear. Clean collections can be uneven too.
  double cautious_weight = 0;
};

/// Errors at random, rare errors, errors between pairs of labels, and labels chosen by ear.
std::vector<NoiseModel> fit_noise_models(const Examples& examples, const Candidates& candidates,
                                         const NoiseFit& at_random);

}  // namespace oddnote::detect::labels
