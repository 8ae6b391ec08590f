// Ranking: all that the features say about the claims, before a noise model makes probabilities of it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "detect/labels/batches.hpp"
#include "detect/labels/calibration.hpp"
#include "detect/labels/outlyingness.hpp"

namespace oddnote::detect::labels {

/// The examples as one pass of training sees them. It points into itself and to `examples`.
struct Pass {
  /// Without `weights`, it trusts every claim.
  Pass(Matrix normal, const Examples& examples, std::vector<float> weights, std::uint64_t seed);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  /// Puts the plain view in the place of the whitened one. The centres then no longer fit the points.
  void turn_plain(const Normaliser& normalise, const FeatureRows& features);

  std::vector<float> trust;
  WhitenedView view;
  Centres centres;
  Candidates candidates;
  TrainingSet training;
};

struct Ranking {
  Examples examples;
  Candidates candidates;  ///< without the labels that the features say nothing about
  std::vector<BaseScores> classifiers;
  std::vector<bool> informative;  ///< per label
  std::optional<Accuracy> accuracy;

  // A user's own probabilities give none of the rest.
  Neighbourhood neighbourhood;
  std::vector<float> hub_scales;
  std::vector<Batch> batches;
  Outlyingness outlyingness;
  std::vector<float> distances;  ///< per example: from its label, by `outlyingness`
  std::vector<LabelJudgement> clusters;
  std::vector<std::array<float, 2>> map;

  /// That the example belongs to no label.
  double outlier_probability(const LabelledRows& rows, std::size_t example) const;
  /// Makes each label that is not informative neither have rivals nor be one.
  void strike_uninformative();
};

/// The first pass trusts every claim. It measures the labels, and returns how far to trust each example.
/// `ranking` has its examples.
std::vector<float> screen(const LabelledRows& rows, const Normaliser& normalise, std::uint64_t seed,
                          Ranking& ranking);

/// Centres and neighbours, and with several labels the regression.
void classify(const Pass& pass, std::uint64_t seed, Ranking& ranking);
/// With several labels, adds the neighbours in a `pass` that has turned plain.
void classify_plainly(const Pass& pass, Ranking& ranking);

/// `normalise` leaves some columns, and there are `examples`.
Ranking rank_claims(const LabelledRows& rows, const Normaliser& normalise, Examples examples,
                    std::uint64_t seed);

/// A result in which no claim has a score yet, for that `reason`.
Judgements unjudged(const LabelledRows& rows, const std::string& reason);
/// Why claims on these features get no score, if any do not.
std::string why_unjudged(const FeatureRows& features, const Normaliser& normalise);

}  // namespace oddnote::detect::labels
