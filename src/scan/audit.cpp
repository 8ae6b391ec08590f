#include "scan/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/parallel.hpp"
#include "core/sort_large.hpp"
#include "core/wording.hpp"
#include "scan/findings/findings.hpp"
#include "scan/findings/storage.hpp"
#include "scan/label_audit.hpp"

namespace oddnote::scanning {
namespace {

// Each entry has an item for each of its labels, or one if it has none.
std::size_t count_items(const Survey& survey) {
  std::size_t count = 0;
  for (const Survey::Outline& entry : survey.outlines) count += std::max<std::size_t>(entry.labels, 1);
  return count;
}

// The items that the judging of labels has not given.
void add_unjudged_items(const Survey& survey, std::vector<ItemResult>& items) {
  std::vector<std::pair<std::size_t, std::size_t>> places;  // entries, with the place of their first item
  std::size_t count = items.size();
  for (std::size_t i = 0; i < survey.size(); ++i) {
    const std::size_t labels = survey.outlines[i].labels;
    if (labels > 0 && survey.selection.judges_labels() && survey.damage.unjudged[i].empty()) continue;
    places.emplace_back(i, std::exchange(count, count + std::max<std::size_t>(labels, 1)));
  }
  items.resize(count);
  parallel_for(places.size(), [&](std::size_t k) {
    auto [number, place] = places[k];
    const std::shared_ptr<const Entry> entry = survey.entry_at(number);
    if (entry->labels().empty()) items[place] = survey.item(number, *entry, "");
    for (const auto& label : entry->labels()) {
      ItemResult& item = items[place++] = survey.item(number, *entry, label);
      if (item.note.empty()) item.note = "no rule on labels was selected";
    }
  });
}

// Those that are selected and that no verdict settles, in order.
std::vector<Finding> open_findings(std::vector<Finding> findings, const Survey& survey) {
  std::erase_if(findings, [&](const Finding& finding) {
    const auto review = survey.reviews.find(finding.id);
    return !survey.selection.covers(finding) ||
           (review != survey.reviews.end() && review->second->settles(finding));
  });
  std::ranges::sort(findings, [](const Finding& a, const Finding& b) {
    return std::tie(a.kind, b.score, a.id, a.label, a.cause, a.other_id, a.reason) <
           std::tie(b.kind, a.score, b.id, b.label, b.cause, b.other_id, b.reason);
  });
  return findings;
}

}  // namespace

Report audit(const Survey& survey, const Options& options, std::vector<Learned>& learned) {
  learned.resize(survey.parts.size());
  Report report{.findings = survey.remarks.findings,
                .verdicts = survey.verdicts,
                .notes = survey.remarks.notes,
                .vocabulary = survey.vocabulary};
  report.items.reserve(count_items(survey));
  std::vector<Standing> standings(survey.size());
  if (survey.selection.judges_labels()) {
    standings = audit_labels(survey, options, report, learned);
  } else if (survey.keepers.has_label_conflicts()) {  // which copy stays must not depend on the rules
    Report unused;
    standings = audit_labels(survey, options, unused, learned);
  }
  if (survey.remarked > 0) {
    report.notes.push_back(
        fmt::format("What was skipped or assumed in reading {} is under 'remarks' in items.csv.",
                    counted(survey.remarked, "item")));
  }
  add_unjudged_items(survey, report.items);
  const Matches copies = survey.keepers.copies(survey.entry_at, standings);
  std::ranges::move(repeat_findings(survey.entry_at, copies), std::back_inserter(report.findings));
  std::ranges::copy(survey.rule_findings, std::back_inserter(report.findings));

  report.findings = open_findings(std::move(report.findings), survey);
  report.proofs = unlisted_proofs(survey, copies, report.findings);
  add_storage(survey, options, report);
  sort_large(report.items, [](const ItemResult& item) { return std::tie(item.id, item.label); });
  std::ranges::sort(report.labels, {},
                    [](const LabelResult& label) { return std::tie(label.label, label.medium); });
  return report;
}

}  // namespace oddnote::scanning
