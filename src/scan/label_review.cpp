#include "scan/label_review.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "detect/labels/estimate.hpp"
#include "detect/labels/flagging.hpp"
#include "io/hash.hpp"
#include "scan/pieces.hpp"

namespace oddnote::scanning {
namespace {

bool holds(std::span<const std::string> labels, const std::string& label) {
  return std::ranges::find(labels, label) != labels.end();
}

// Whether the label comes from the input, and not from a verdict.
bool was_filed(const Survey& survey, const Part& part, const Claim& claim) {
  return holds(survey.entry_at(part.entries[claim.item])->item.labels, part.labels[claim.label]);
}

// The detectors of pieces trust a verdict in full, so the scores that verdicts test come from a second run on
// the labels as first given.
void score_as_filed(const Survey& survey, JudgedPart& judged) {
  const Part& part = *judged.part;
  Judgements& judgements = judged.judgements;
  judgements.rejected.resize(part.rejected.size());
  if (!judged_as_pieces(part, judged.options.method)) return;
  if (part.rejected.empty() && std::ranges::none_of(part.claims, &Claim::confirmed)) return;
  std::map<std::pair<std::size_t, std::size_t>, std::optional<double>> scores;
  for (const Claim& claim : part.rejected) scores[{claim.item, claim.label}];
  for (const Claim& claim : part.claims) {
    if (!claim.confirmed || was_filed(survey, part, claim)) scores[{claim.item, claim.label}];
  }
  Part filed = part;
  filed.rejected.clear();
  filed.claims.clear();
  for (const auto& [claim, score] : scores) filed.claims.push_back({claim.first, claim.second});
  const Judgements first = judge_part(filed, judged.options);
  for (std::size_t c = 0; auto& [claim, score] : scores) score = first.claims[c++].score;
  for (std::size_t c = 0; c < part.rejected.size(); ++c)
    judgements.rejected[c].score = scores[{part.rejected[c].item, part.rejected[c].label}];
  for (std::size_t c = 0; c < part.claims.size(); ++c) {
    if (!part.claims[c].confirmed || !judgements.claims[c].score) continue;
    judgements.claims[c].score = 0;
    judgements.claims[c].unreviewed_score = scores[{part.claims[c].item, part.claims[c].label}];
  }
}

// The labels as first given that have a score, and where each that is yet to be judged came from.
struct Listing {
  struct Place {
    JudgedPart* judged = nullptr;
    std::size_t claim = 0;
  };

  void add(const Survey& survey, JudgedPart& judged) {
    const Part& part = *judged.part;
    const Judgements& judgements = judged.judgements;
    const std::set<std::size_t> uninformative(judgements.uninformative.begin(),
                                              judgements.uninformative.end());
    const std::size_t earlier_batches = batches;
    const auto list = [&](const Claim& claim, std::optional<double> score, std::size_t batch,
                          std::optional<bool> wrong, std::size_t c) {
      if (!score) return;
      const std::uint64_t lot =
          io::hash_bytes(std::string(survey.identity(part.entries[claim.item])) + part.labels[claim.label])
              .low;
      labels.push_back({*score, wrong, lot + judged.options.seed, batch > 0 ? earlier_batches + batch : 0,
                        !uninformative.contains(claim.label)});
      places.push_back({&judged, c});
      batches = std::max(batches, labels.back().batch);
    };
    for (std::size_t c = 0; c < part.claims.size(); ++c) {
      const Judgement& judgement = judgements.claims[c];
      if (!part.claims[c].confirmed) {
        list(part.claims[c], judgement.score, judgement.batch, std::nullopt, c);
      } else if (was_filed(survey, part, part.claims[c])) {
        list(part.claims[c], judgement.unreviewed_score, judgement.batch, false, c);
      }
    }
    for (std::size_t c = 0; c < judgements.rejected.size(); ++c)
      list(part.rejected[c], judgements.rejected[c].score, judgements.rejected[c].batch, true, c);
  }

  std::vector<detect::ReviewedLabel> labels;
  std::vector<Place> places;
  std::size_t batches = 0;
};

void recalibrate(Judgement& judgement, double score, const JudgedPart& judged) {
  const double before = judgement.score.value_or(0);
  const bool raised = judgement.flagged || judgement.tentative;
  judgement.unreviewed_score = std::exchange(judgement.score, score);
  for (LabelShare& suggestion : judgement.suggestions) {
    if (before > 0) suggestion.probability = std::min(score, suggestion.probability * score / before);
  }
  // The detectors of pieces flag from even odds.
  const bool pieces = judged_as_pieces(*judged.part, judged.options.method);
  detect::labels::flag(judgement, false,
                       pieces ? judged.options.threshold.value_or(0.5) : judged.options.threshold);
  if (!judged.part->votes.empty()) detect::labels::spare_consensus(judgement, judged.options.threshold);
  judgement.tentative = raised && !judgement.flagged && judgement.fits_other && !judged.options.threshold &&
                        judged.part->votes.empty() && score >= detect::labels::kPossibleCut;
}

}  // namespace

LabelReview review_labels(const Survey& survey, std::span<JudgedPart> parts) {
  // The scores of the papers' methods are no probabilities: they give an order, and no estimate.
  const bool probabilities =
      std::ranges::all_of(parts, [](const JudgedPart& judged) { return judged.options.method == "auto"; });
  Listing listing;
  for (JudgedPart& judged : parts) {
    judged.review_order.resize(judged.part->claims.size());
    if (probabilities) score_as_filed(survey, judged);
    listing.add(survey, judged);
  }
  detect::ReviewPlan plan = detect::plan_review(listing.labels, probabilities);
  std::vector<double> open;
  for (const std::size_t k : plan.order) {
    open.push_back(listing.labels[k].score);
    listing.places[k].judged->review_order[listing.places[k].claim] = open.size();
  }
  if (!probabilities || listing.labels.empty()) return {};

  LabelReview review{survey.verdict_counts};
  review.state.checks = std::move(plan.checks);
  const detect::ErrorEstimate estimate = detect::estimate_errors(open, review.state);
  review.wrong_share = estimate.share;
  for (const std::size_t k : plan.order) {
    // A batch is settled by verdicts on itself, and no verdict makes the content tell more about a label.
    const detect::ReviewedLabel& label = listing.labels[k];
    if (review.state.checks.empty() || label.batch > 0 || !label.ranked) continue;
    const auto [judged, claim] = listing.places[k];
    recalibrate(judged->judgements.claims[claim], estimate.curve(label.score), *judged);
  }
  return review;
}

}  // namespace oddnote::scanning
