#include "scan/label_audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/free_memory.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "scan/findings/label_notes.hpp"
#include "scan/label_review.hpp"

namespace oddnote::scanning {
namespace {

template <class T>
void append_to(std::vector<T>& all, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(all));
}

void note_unjudged(const Survey& survey, Report& report) {
  if (std::ranges::all_of(survey.outlines, [](const Survey::Outline& entry) { return entry.labels == 0; })) {
    report.notes.emplace_back("The items have no labels, so none was judged; every other rule was applied.");
    return;
  }
  if (survey.entry_at(0)->item.label_kind == LabelKind::text) {
    report.notes.emplace_back("The labels are free text, which is not judged; every other rule was applied.");
    return;
  }
  std::map<std::string, std::set<std::string>> labels_by_reason;
  for (const ItemResult& item : report.items) {
    if (!item.score) labels_by_reason[item.note].insert(fmt::format("'{}'", item.label));
  }
  for (const auto& [reason, labels] : labels_by_reason) {
    report.notes.push_back(
        fmt::format("Not judged, as {}: items of {}.", reason, listed({labels.begin(), labels.end()})));
  }
}

std::vector<RaterResult> rater_results(std::span<const JudgedPart> parts) {
  std::map<std::string_view, RaterResult> by_name;
  for (const JudgedPart& judged : parts) {
    for (std::size_t r = 0; r < judged.judgements.raters.size(); ++r) {
      const auto [votes, accuracy] = judged.judgements.raters[r];
      RaterResult& rater = by_name[judged.part->raters[r]];
      rater.name = judged.part->raters[r];
      rater.votes += votes;
      rater.reliability += (accuracy - rater.reliability) * votes / rater.votes;
    }
  }
  std::vector<RaterResult> raters;
  raters.reserve(by_name.size());
  for (auto& [name, rater] : by_name) raters.push_back(std::move(rater));
  std::ranges::stable_sort(raters, {}, &RaterResult::reliability);
  return raters;
}

// In a mixed collection, a method for one medium leaves the others to `auto`.
JudgeOptions options_for(const Part& part, const Survey& survey, const Options& options) {
  const auto suits = [&](const Part& other) { return method_suits(options.method, other); };
  if (suits(part) || std::ranges::none_of(survey.parts, suits))
    return {options.method, options.seed, options.threshold};
  return {"auto", options.seed};
}

// Adds the part's items, findings and labels.
void add_part(const Survey& survey, const JudgedPart& judged, Report& report) {
  const Part& part = *judged.part;
  report.items.resize(report.items.size() + part.claims.size());
  const std::span<ItemResult> items = std::span(report.items).last(part.claims.size());
  Opinions opinions = word_judgements(survey, part, judged.judgements, items);
  for (std::size_t c = 0; c < items.size(); ++c) items[c].review_order = judged.review_order[c];
  for (std::size_t f = 0; f < opinions.item_of.size(); ++f) {
    if (survey.selection.covers(opinions.findings[f])) continue;
    ItemResult& item = items[opinions.item_of[f]];
    item.flagged = false;
    item.suggested_label.clear();
  }
  append_to(report.findings, std::move(opinions.findings));
  append_to(report.notes, judgement_notes(part, judged.judgements, survey.parts.size() > 1));
  if (part.label_kind == LabelKind::classes)
    append_to(report.labels, describe_labels(survey, part, judged.judgements));
  if (const auto& accuracy = judged.judgements.accuracy) {
    report.accuracy.push_back(
        {part.medium, accuracy->chance, accuracy->with_leaks, accuracy->without_leaks, accuracy->on_split});
  }
}

}  // namespace

std::vector<Standing> audit_labels(const Survey& survey, const Options& options, Report& report,
                                   std::span<Learned> learned) {
  std::vector<JudgedPart> parts;
  for (const Part& part : survey.parts) {
    begin_stage("Judging labels");
    const JudgeOptions judging = options_for(part, survey, options);
    if (judging.method != options.method) {
      report.notes.push_back(fmt::format("The method {} does not apply to {} items, so auto judged them.",
                                         options.method, medium_name(part.medium)));
    }
    parts.push_back({&part, judging, judge_part(part, judging, &learned[parts.size()])});
  }
  if (survey.size() >= kManyEntries) return_free_memory();
  LabelReview review = review_labels(survey, parts);
  report.review = std::move(review.state);
  report.wrong_share = review.wrong_share;
  report.raters = rater_results(parts);

  std::vector<Standing> standings(survey.size());
  bool telling = false;  // whether the content tells any labels apart
  for (const JudgedPart& judged : parts) {
    const Part& part = *judged.part;
    add_part(survey, judged, report);
    telling = telling || (part.labels.size() > 1 && !says_nothing(part, judged.judgements));
    for (std::size_t c = 0; c < part.claims.size(); ++c) {
      Standing& standing = standings[part.entries[part.claims[c].item]];
      standing.flagged |= judged.judgements.claims[c].flagged;
      standing.score = std::max(standing.score, judged.judgements.claims[c].score.value_or(0));
    }
  }
  if (!report.raters.empty()) report.notes.push_back(raters_note(report.raters));
  if (report.wrong_share && (telling || !report.review.checks.empty()))
    report.notes.push_back(wrong_share_note(*report.wrong_share, report.review));
  // Where pieces follow their labels loosely, the note on what the labels name says that none was judged.
  const auto is_loose = [](const JudgedPart& judged) {
    return judged.part->has_sequences() &&
           judged.judgements.uninformative.size() == judged.part->labels.size() &&
           !judged.part->claims.empty() && !judged.part->by_style;
  };
  if (parts.empty() || !std::ranges::all_of(parts, is_loose)) note_unjudged(survey, report);
  return standings;
}

}  // namespace oddnote::scanning
