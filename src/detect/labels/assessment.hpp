#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/candidates.hpp"
#include "detect/labels/noise_model.hpp"
#include "detect/labels/outlyingness.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {

/// All that is concluded about the examples.
class Assessment {
 public:
  /// `outlyingness` is null when there are no features to measure it by. Keeps it, and `examples`.
  Assessment(const Examples& examples, Candidates candidates, std::span<const BaseScores> classifiers,
             const Outlyingness* outlyingness);

  /// The probability that the example's label is wrong, because another is right or none is.
  double error_probability(std::size_t example) const;
  /// Writes all but neighbours, clusters and the map into a result that `unjudged` made.
  void deliver(const JudgeOptions& options, Judgements& result) const;

 private:
  void strike(std::size_t label, std::size_t rival);
  float outlyingness(std::size_t example, std::size_t slot) const;
  Judgement judgement_of(std::size_t example, double cut) const;
  std::vector<LabelShare> confusion_of(std::size_t label) const;

  const Examples* examples_;
  Candidates candidates_;
  const Outlyingness* outlyingness_;
  Probabilities probabilities_;
  std::vector<Overlap> overlaps_;
  std::vector<std::vector<LabelShare>> confusion_;
};

/// A result in which no claim has a score yet, for that `reason`.
Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason);

}  // namespace oddnote::detect::labels
