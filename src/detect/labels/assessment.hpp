#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/batches.hpp"
#include "detect/labels/candidates.hpp"
#include "detect/labels/model_average.hpp"
#include "detect/labels/outlyingness.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {

/// All that is concluded about the examples from the classifiers' scores.
class Assessment {
 public:
  /// `outlyingness` is null when there are no features to measure it by. Keeps it, and `examples`.
  Assessment(const Examples& examples, Candidates candidates, std::vector<BaseScores> classifiers,
             const Outlyingness* outlyingness);
  Assessment(const Assessment&) = delete;  // the fit points into it
  Assessment& operator=(const Assessment&) = delete;

  /// Without the labels that overlap an example's own, or that the features say nothing about.
  const Candidates& candidates() const { return candidates_; }
  std::span<const Signal> signals() const { return signals_; }
  const Matrix& fit(std::size_t classifier) const { return classifiers_[classifier].fit; }
  /// The probability that the claim is right, were errors to fall at random.
  double plausibility(std::size_t example) const;

  /// Writes all but neighbours, clusters and the map into a result that `unjudged` made.
  void deliver(std::span<const Batch> batches, const JudgeOptions& options, Judgements& result) const;

 private:
  void strike_uninformative();
  void strike(std::size_t label, std::size_t rival);
  float outlier_probability(std::size_t example) const;
  std::vector<LabelShare> confusion_of(std::size_t label) const;
  Judgement judgement_of(std::size_t example, std::span<const float> posterior, OtherEvidence other,
                         const Batch* batch) const;

  const Examples* examples_;
  Candidates candidates_;
  std::vector<BaseScores> classifiers_;
  const Outlyingness* outlyingness_;
  std::vector<Signal> signals_;
  std::optional<NoiseFit> at_random_;
  std::vector<Overlap> overlaps_;
  std::vector<std::vector<LabelShare>> confusion_;
};

/// A result in which no claim has a score yet, for that `reason`.
Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason);

}  // namespace oddnote::detect::labels
