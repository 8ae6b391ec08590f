#include "detect/labels/opinions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "detect/labels/strangeness.hpp"
#include "detect/labels/whole_labels.hpp"

namespace oddnote::detect::labels {
namespace {

// F1 peaks at a cut of half its own value when scores are true probabilities, and it is usually near 0.7.
constexpr double kDefaultCut = 0.35;
constexpr std::size_t kSuggestions = 3;
constexpr float kStrangestFit = 3.0F;  // an item stranger than this to the suggested label fits none

// The likeliest rivals' slots, best first.
Indices best_rivals(const Opinions& opinions, std::size_t e) {
  Indices slots = all_below(opinions.ballot.width);
  std::erase_if(slots, [&](std::size_t slot) { return !opinions.ballot.is_rival(e, slot); });
  std::ranges::sort(slots, {}, [&](std::size_t slot) { return std::pair(-opinions.beliefs.told(e, slot), slot); });
  slots.resize(std::min(slots.size(), kSuggestions));
  return slots;
}

Judgement judgement_of(const Examples& examples, const Opinions& opinions, std::size_t e, double cut) {
  Judgement judgement;
  judgement.score = examples.confirmed[e] ? 0 : opinions.doubt(e);
  judgement.flagged = !examples.confirmed[e] && judgement.score >= cut;
  judgement.typicality = std::log(opinions.beliefs.unseen(e, 0)) - opinions.strangeness(e, 0);
  const Indices rivals = best_rivals(opinions, e);
  for (const std::size_t slot : rivals) {
    judgement.suggestions.push_back(
        {examples.given_label[opinions.ballot.label(e, slot)], opinions.beliefs.told(e, slot)});
  }
  judgement.fits_other = !rivals.empty() && opinions.strangeness(e, rivals[0]) < kStrangestFit;
  return judgement;
}

std::vector<LabelShare> confusion_of(const Examples& examples, const Opinions& opinions, const Indices& members) {
  std::map<std::size_t, double> shares;
  for (const std::size_t e : members) {
    const std::span<const float> unseen = opinions.beliefs.unseen.row(e);
    std::size_t best = 0;
    for (std::size_t slot = 1; slot < unseen.size(); ++slot) {
      if (opinions.ballot.is_rival(e, slot) && unseen[slot] > unseen[best]) best = slot;
    }
    if (best > 0) shares[examples.given_label[opinions.ballot.label(e, best)]] += 1.0 / members.size();
  }
  std::vector<LabelShare> row;
  for (const auto& [label, share] : shares) row.push_back({label, share});
  std::ranges::stable_sort(row, std::greater(), &LabelShare::probability);
  return row;
}

}  // namespace

double Opinions::doubt(std::size_t example) const {
  double other = 0;  // summed, since 1 - P(own) would round small doubts to a tie
  for (const float share : beliefs.told.row(example).subspan(1)) other += share;
  return std::min(1.0, other + beliefs.told(example, 0) * stranger_probability(strangeness(example, 0)));
}

Judgements unjudged(std::size_t claim_count, std::size_t label_count, const std::string& reason) {
  Judgements result;
  result.claims.assign(claim_count, {.unjudged = reason});
  result.confusion.resize(label_count);
  return result;
}

void deliver(const Examples& examples, const Opinions& opinions, const JudgeOptions& options,
             Judgements& result) {
  for_tiles(examples.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      result.claims[examples.claim[e]] = judgement_of(examples, opinions, e, options.threshold.value_or(kDefaultCut));
    }
  });
  for (std::size_t label = 0; label < examples.label_count(); ++label) {
    result.confusion[examples.given_label[label]] = confusion_of(examples, opinions, examples.members[label]);
  }
  result.labels = find_overlaps(examples, opinions.ballot, opinions.beliefs.unseen);
}

}  // namespace oddnote::detect::labels
