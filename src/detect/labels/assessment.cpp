#include "detect/labels/assessment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/parallel.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr std::size_t kSuggestions = 3;
constexpr double kLeastSuggestion = 0.05;  // no item is said to fit a label with a smaller chance
constexpr float kFarthestFit = 3.0F;       // an item this far from its own label and the next best fits none
constexpr float kSmallLabelAllowance = 15.0F;  // a few members fit their own medians better than any newcomer

// Errors in a curated collection seldom reach the cut, so a short list is filled up with the likeliest: no
// more than one sitting's review, whose verdicts then tell whether to go on. Fitted by scripts/fit/labels.py.
constexpr double kShortlistShare = 0.04;
constexpr double kLongestShortlist = 40.0;
constexpr double kFindingRoom = 2.0;  // places that a firm finding takes: the more of those, the less need
constexpr double kShortlistCut = 0.18;

// A flag is firm if this share of the cut is reached without guessing that the labels were chosen by ear. It
// is under 1 so that a trace of that guess demotes nothing.
constexpr double kCautiousShare = 0.9;

// A faint batch is passed over: it would fill the list with one doubt.
void fill_shortlist(const Examples& examples, const Matrix& posterior, std::span<const Signal> signals,
                    std::span<Judgement> claims) {
  double room = std::min(kLongestShortlist, kShortlistShare * examples.size());
  std::vector<std::pair<float, Judgement*>> waiting;
  const std::vector<float> alone = row_sums(posterior);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.reviewed(e)) {
      --room;
    } else if (claims[examples.claim[e]].flagged) {
      room -= kFindingRoom;
    } else if (Judgement& claim = claims[examples.claim[e]];
               alone[e] >= kShortlistCut && signals[examples.label[e]] == Signal::clear &&
               !claim.suggestions.empty() && claim.suggestions[0].probability >= kLeastSuggestion) {
      waiting.emplace_back(alone[e], &claim);
    }
  }
  std::ranges::stable_sort(waiting, std::greater(), [](const auto& entry) { return entry.first; });
  waiting.resize(std::min(waiting.size(), static_cast<std::size_t>(std::max(room, 0.0))));
  for (const auto& [score, claim] : waiting) claim->flagged = claim->tentative = claim->fits_other = true;
}

// Without the members that have a verdict.
LabelJudgement describe_batch(const Examples& examples, const Batch& batch) {
  Indices open = batch.examples;
  std::erase_if(open, [&](std::size_t e) { return examples.verdict[e] != Verdict::none; });
  return {.kind = Kind::mislabel,
          .label = examples.given_label[examples.label[batch.examples[0]]],
          .other_label = examples.given_label[batch.rival],
          .items = examples.items_of(open),
          .strength = batch.probability,
          .evidence = fmt::format("judged without each other, {} of the {} fit the other label better",
                                  batch.agreeing, batch.examples.size()),
          .grouping = batch.grouping};
}

}  // namespace

Assessment::Assessment(const Examples& examples, Candidates candidates, std::vector<BaseScores> classifiers,
                       const Outlyingness* outlyingness)
    : examples_(&examples),
      candidates_(std::move(candidates)),
      classifiers_(std::move(classifiers)),
      outlyingness_(outlyingness),
      signals_(measure_signals(examples, candidates_, classifiers_)) {
  strike_uninformative();
  at_random_ = fit_random_errors(examples, candidates_, classifiers_);
  overlaps_ = find_overlaps(examples, candidates_, at_random_->probabilities.predicted, signals_);
  for (std::size_t label = 0; label < examples.label_count(); ++label)
    confusion_.push_back(confusion_of(label));
  if (overlaps_.empty()) return;
  // Two names for one thing are one finding about the labels, not one for each item, nor a sign that the
  // other labels are careless.
  for (const Overlap& overlap : overlaps_) {
    strike(overlap.label, overlap.other_label);
    strike(overlap.other_label, overlap.label);
  }
  at_random_ = fit_random_errors(examples, candidates_, classifiers_);
}

// Such a label neither has rivals nor is one.
void Assessment::strike_uninformative() {
  for (std::size_t e = 0; e < examples_->size(); ++e) {
    for (std::size_t slot = 1; slot < candidates_.width; ++slot) {
      if (signals_[examples_->label[e]] == Signal::none ||
          signals_[candidates_.label(e, slot)] == Signal::none)
        candidates_.multiplicity(e, slot) = 0;
    }
  }
}

void Assessment::strike(std::size_t label, std::size_t rival) {
  for (const std::size_t e : examples_->members[label]) {
    if (const auto slot = candidates_.slot_of(e, rival)) candidates_.multiplicity(e, *slot) = 0;
  }
}

float Assessment::outlier_probability(std::size_t example) const {
  return outlyingness_ == nullptr ? 0 : outlyingness_->probability(example);
}

double Assessment::plausibility(std::size_t example) const {
  return at_random_->probabilities.posterior(example, 0) * (1 - outlier_probability(example));
}

std::vector<LabelShare> Assessment::confusion_of(std::size_t label) const {
  const Indices& members = examples_->members[label];
  std::map<std::size_t, double> shares;
  for (const std::size_t e : members) {
    const std::span<const float> predicted = at_random_->probabilities.predicted.row(e);
    std::size_t best = 0;
    for (std::size_t slot = 1; slot < predicted.size(); ++slot) {
      if (candidates_.is_rival(e, slot) && predicted[slot] > predicted[best]) best = slot;
    }
    if (best > 0 && !examples_->rejected(e))
      shares[examples_->given_label[candidates_.label(e, best)]] += 1.0 / members.size();
  }
  std::vector<LabelShare> row;
  row.reserve(shares.size());
  for (const auto& [other, share] : shares) row.push_back({other, share});
  std::ranges::stable_sort(row, std::greater(), &LabelShare::probability);
  return row;
}

Judgement Assessment::judgement_of(std::size_t example, std::span<const float> posterior, OtherEvidence other,
                                   const Batch* batch) const {
  double alone = 0;
  for (const float share : posterior) alone += share;
  Judgement judgement{.score = examples_->confirmed(example) ? 0 : other.combined(alone)};
  const float own_distance = outlyingness_ == nullptr ? 0 : outlyingness_->of_example(example);
  judgement.typicality = std::log(at_random_->probabilities.predicted(example, 0)) - own_distance;

  // A batch moves its members together: its probability goes to its rival, out of the members' own.
  std::vector<LabelShare> rivals;
  const double left = alone > other.batch ? 1 - other.batch / alone : 0;
  if (batch != nullptr) rivals.push_back({batch->rival, other.batch});
  for (std::size_t slot = 1; slot < posterior.size(); ++slot) {
    if (!candidates_.is_rival(example, slot)) continue;
    const std::size_t label = candidates_.label(example, slot);
    if (batch == nullptr || label != batch->rival) rivals.push_back({label, 0});
    (rivals.back().label == label ? rivals.back() : rivals.front()).probability += left * posterior[slot];
  }
  if (rivals.empty()) return judgement;
  std::ranges::stable_sort(rivals, std::greater(), &LabelShare::probability);
  rivals.resize(std::min(rivals.size(), kSuggestions));
  const auto [best, chance] = rivals[0];
  const float allowance = kFarthestFit + kSmallLabelAllowance / examples_->members[best].size();
  judgement.fits_other =
      chance >= kLeastSuggestion && (other.batch > alone || own_distance < kFarthestFit ||
                                     (*outlyingness_)(examples_->item[example], best) < allowance);
  for (LabelShare& rival : rivals) rival.label = examples_->given_label[rival.label];
  judgement.suggestions = std::move(rivals);
  return judgement;
}

void Assessment::deliver(std::span<const Batch> batches, const JudgeOptions& options,
                         Judgements& result) const {
  const Examples& examples = *examples_;
  const double cut = options.threshold.value_or(kDefaultCut);
  std::vector<OtherEvidence> others(examples.size());
  for (std::size_t e = 0; e < examples.size(); ++e) others[e].outlier = outlier_probability(e);
  std::vector<const Batch*> batch_of(examples.size());
  for (const Batch& batch : batches) {
    for (const std::size_t e : batch.examples) {
      others[e].batch = static_cast<float>(batch.probability);
      batch_of[e] = &batch;
    }
    LabelJudgement finding = describe_batch(examples, batch);
    if (others[batch.examples[0]].batch >= cut && finding.items.size() > 1)
      result.labels.push_back(std::move(finding));
  }
  const ModelAverage average =
      average_models(examples, fit_noise_models(examples, candidates_, *at_random_), others);
  parallel_for(examples.size(), [&](std::size_t e) {
    if (examples.rejected(e)) return;
    Judgement& judgement = result.claims[examples.claim[e]] =
        judgement_of(e, average.posterior.row(e), others[e], batch_of[e]);
    judgement.flagged = !examples.confirmed(e) && judgement.score >= cut;
    judgement.fits_other = judgement.fits_other || others[e].batch >= cut;
    judgement.tentative = judgement.flagged && !judgement.suggestions.empty() &&
                          others[e].combined(average.cautious[e]) < kCautiousShare * cut;
    judgement.fits_other = judgement.fits_other || judgement.tentative;
  });
  if (!options.threshold) fill_shortlist(examples, average.posterior, signals_, result.claims);
  if (std::ranges::count(signals_, Signal::clear) > 0) result.error_rate = average.rate;
  for (std::size_t label = 0; label < examples.label_count(); ++label) {
    result.confusion[examples.given_label[label]] = confusion_[label];
    if (signals_[label] == Signal::none) result.uninformative.push_back(examples.given_label[label]);
  }
  for (const Overlap& overlap : overlaps_) result.labels.push_back(describe(examples, overlap));
}

Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason) {
  Judgements result;
  result.claims.assign(claim_count, {.unjudged = reason});
  result.confusion.resize(label_count);
  return result;
}

}  // namespace oddnote::detect::labels
