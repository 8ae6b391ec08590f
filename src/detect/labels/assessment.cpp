#include "detect/labels/assessment.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/parallel.hpp"

namespace oddnote::detect::labels {
namespace {

// F1 peaks at a cut of half its own value when scores are true probabilities, and it is usually 0.6 to 0.9.
constexpr double kDefaultCut = 0.4;
constexpr std::size_t kSuggestions = 3;
constexpr float kFarthestFit = 3.0F;  // an item this far from its own label and the next best fits none
constexpr float kSmallLabelAllowance = 15.0F;  // a few members fit their own medians better than any newcomer

}  // namespace

Assessment::Assessment(const Examples& examples, Candidates candidates,
                       std::span<const BaseScores> classifiers, const Outlyingness* outlyingness)
    : examples_(&examples),
      candidates_(std::move(candidates)),
      outlyingness_(outlyingness),
      probabilities_(infer_true_labels(examples, candidates_, classifiers)),
      overlaps_(find_overlaps(examples, candidates_, probabilities_.predicted)) {
  for (std::size_t label = 0; label < examples.label_count(); ++label)
    confusion_.push_back(confusion_of(label));
  if (overlaps_.empty()) return;
  // Two names for one thing are one finding about the labels, not one for each item, nor a sign that the
  // other labels are careless.
  for (const Overlap& overlap : overlaps_) {
    strike(overlap.label, overlap.other_label);
    strike(overlap.other_label, overlap.label);
  }
  probabilities_ = infer_true_labels(examples, candidates_, classifiers);
}

void Assessment::strike(std::size_t label, std::size_t rival) {
  for (const std::size_t e : examples_->members[label]) {
    if (const auto slot = candidates_.slot_of(e, rival)) candidates_.multiplicity(e, *slot) = 0;
  }
}

float Assessment::outlyingness(std::size_t example, std::size_t slot) const {
  return outlyingness_ == nullptr
             ? 0
             : (*outlyingness_)(examples_->item[example], candidates_.label(example, slot));
}

double Assessment::error_probability(std::size_t example) const {
  if (examples_->confirmed[example]) return 0;
  double other = 0;  // summed, since 1 - P(own) would round small doubts to a tie
  for (const float share : probabilities_.posterior.row(example).subspan(1)) other += share;
  return std::min(
      1.0, other + probabilities_.posterior(example, 0) * outlier_probability(outlyingness(example, 0)));
}

Judgement Assessment::judgement_of(std::size_t example, double cut) const {
  Judgement judgement;
  judgement.score = error_probability(example);
  judgement.flagged = !examples_->confirmed[example] && judgement.score >= cut;
  const float own_outlyingness = outlyingness(example, 0);
  judgement.typicality = std::log(probabilities_.predicted(example, 0)) - own_outlyingness;

  Indices rivals = all_below(candidates_.width);
  std::erase_if(rivals, [&](std::size_t slot) { return !candidates_.is_rival(example, slot); });
  std::ranges::sort(rivals, {}, [&](std::size_t slot) {
    return std::pair(-probabilities_.posterior(example, slot), slot);
  });
  rivals.resize(std::min(rivals.size(), kSuggestions));
  for (const std::size_t slot : rivals) {
    judgement.suggestions.push_back(
        {examples_->given_label[candidates_.label(example, slot)], probabilities_.posterior(example, slot)});
  }
  if (rivals.empty()) return judgement;
  const float rival_size = examples_->members[candidates_.label(example, rivals[0])].size();
  judgement.fits_other = own_outlyingness < kFarthestFit ||
                         outlyingness(example, rivals[0]) < kFarthestFit + kSmallLabelAllowance / rival_size;
  return judgement;
}

std::vector<LabelShare> Assessment::confusion_of(std::size_t label) const {
  const Indices& members = examples_->members[label];
  std::map<std::size_t, double> shares;
  for (const std::size_t e : members) {
    const std::span<const float> predicted = probabilities_.predicted.row(e);
    std::size_t best = 0;
    for (std::size_t slot = 1; slot < predicted.size(); ++slot) {
      if (candidates_.is_rival(e, slot) && predicted[slot] > predicted[best]) best = slot;
    }
    if (best > 0) shares[examples_->given_label[candidates_.label(e, best)]] += 1.0 / members.size();
  }
  std::vector<LabelShare> row;
  row.reserve(shares.size());
  for (const auto& [other, share] : shares) row.push_back({other, share});
  std::ranges::stable_sort(row, std::greater(), &LabelShare::probability);
  return row;
}

void Assessment::deliver(const JudgeOptions& options, Judgements& result) const {
  const double cut = options.threshold.value_or(kDefaultCut);
  parallel_for(examples_->size(),
               [&](std::size_t e) { result.claims[examples_->claim[e]] = judgement_of(e, cut); });
  for (std::size_t label = 0; label < examples_->label_count(); ++label) {
    result.confusion[examples_->given_label[label]] = confusion_[label];
  }
  for (const Overlap& overlap : overlaps_) result.labels.push_back(describe(*examples_, overlap));
}

Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason) {
  Judgements result;
  result.claims.assign(claim_count, {.unjudged = reason});
  result.confusion.resize(label_count);
  return result;
}

}  // namespace oddnote::detect::labels
