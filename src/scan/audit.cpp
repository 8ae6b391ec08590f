#include "scan/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "scan/findings/findings.hpp"

namespace oddnote::scanning {
namespace {

// In a mixed collection, a method for one medium leaves the others to `auto`. If it suits none, that is an
// error.
JudgeOptions options_for(const Part& part, const Collection& collection, const Options& options,
                         Report& report) {
  JudgeOptions chosen{options.method, options.seed, options.threshold};
  const auto suits = [&](const Part& other) { return method_suits(options.method, other); };
  if (suits(part) || std::ranges::none_of(collection.parts, suits)) return chosen;
  report.notes.push_back(fmt::format("The method {} does not apply to {} items, so auto judged them.",
                                     options.method, medium_name(part.medium)));
  return {"auto", options.seed};
}

void note_unjudged(const Collection& collection, Report& report) {
  if (std::ranges::all_of(collection.entries, [](const Entry& entry) { return entry.item.labels.empty(); })) {
    report.notes.emplace_back("The items have no labels, so only damage and repeats were looked for.");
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

void note_remarks(const Collection& collection, Report& report) {
  const auto count =
      std::ranges::count_if(collection.entries, [](const Entry& entry) { return !entry.remarks.empty(); });
  if (count == 0) return;
  report.notes.push_back(fmt::format(
      "What was skipped or assumed in reading {} is under 'remarks' in items.csv.", counted(count, "item")));
}

void add_unjudged_items(const Collection& collection, Report& report) {
  for (const Entry& entry : collection.entries) {
    if (entry.item.labels.empty()) report.items.push_back(item_result(entry, ""));
    if (entry.unjudged.empty()) continue;
    for (const auto& label : entry.item.labels) report.items.push_back(item_result(entry, label));
  }
}

void drop_settled_findings(const Collection& collection, Report& report) {
  std::unordered_map<std::string_view, const dataset::Review*> reviews;
  for (const Entry& entry : collection.entries) {
    if (entry.review.dropped || !entry.review.accepted.empty()) reviews[entry.item.id] = &entry.review;
  }
  std::erase_if(report.findings, [&](const Finding& finding) {
    return reviews.contains(finding.id) && reviews[finding.id]->settles(finding);
  });
}

void sort_report(Report& report) {
  std::ranges::sort(report.items, {}, [](const ItemResult& item) { return std::tie(item.id, item.label); });
  std::ranges::sort(report.findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.kind, b.score, a.id, a.label, a.cause, a.other_id, a.reason) <
           std::tie(b.kind, a.score, b.id, b.label, b.cause, b.other_id, b.reason);
  });
  std::ranges::sort(report.labels, {},
                    [](const LabelResult& label) { return std::tie(label.label, label.medium); });
}

}  // namespace

Report audit(const Collection& collection, const Options& options, bool describe_labels) {
  Report report{
      .findings = collection.findings, .notes = collection.notes, .vocabulary = collection.vocabulary};
  report.items.reserve(collection.entries.size());
  std::vector<Standing> standings(collection.entries.size());
  for (const Part& part : collection.parts) {
    begin_stage("Judging labels");
    const Judgements judgements = judge_part(part, options_for(part, collection, options, report));
    report_judgements(collection, part, judgements, report);
    if (describe_labels) report_labels(collection, part, judgements, report);
    for (std::size_t c = 0; c < part.claims.size(); ++c) {
      Standing& standing = standings[part.entries[part.claims[c].item]];
      standing.flagged |= judgements.claims[c].flagged;
      standing.score = std::max(standing.score, judgements.claims[c].score.value_or(0));
    }
  }
  note_unjudged(collection, report);
  note_remarks(collection, report);
  add_unjudged_items(collection, report);
  report_repeats(collection, standings, report);
  report_leaks(collection, report);
  report_spellings(collection, report);
  drop_settled_findings(collection, report);
  sort_report(report);
  return report;
}

}  // namespace oddnote::scanning
