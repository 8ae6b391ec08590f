#include "report/decisions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/wording.hpp"
#include "dataset/splits.hpp"

namespace oddnote::report {
namespace {

using Decisions = std::map<std::string_view, Decision>;

// Starts again from the labels of the input, so that a verdict can undo one that the scan was given.
void follow_verdicts(const std::vector<Verdict>& verdicts, Decisions& decisions,
                     std::vector<std::string>& notes) {
  std::vector<dataset::Subject> subjects;
  for (auto& [id, decision] : decisions) {
    if (decision.item->filed) decision.filed = *decision.item->filed;
    subjects.push_back({id, decision.item->content, decision.filed});
  }
  dataset::Reviews reviews = dataset::review(subjects, verdicts);
  auto review = reviews.items.begin();
  for (auto& [id, decision] : decisions) {
    decision.review = std::move(*review++);
    if (decision.review.dropped) decision.dropped = "verdict";
  }
  std::vector<std::string> stale;
  for (const auto& [verdict, gone] : reviews.unapplied) {
    if (!gone || verdict->action != Verdict::Action::drop) stale.push_back(verdict->id);
  }
  if (!stale.empty())
    notes.push_back(
        fmt::format("Verdicts on items that have changed or gone were not applied: {}.", listed(stale)));
}

// One wrong label among several costs the item that label alone.
void follow_flag(const Finding& finding, bool relabel, Decision& decision) {
  auto& labels = decision.review.labels;
  const bool replaces = relabel && finding.kind == Kind::mislabel;
  if (!replaces && labels.size() == 1) {
    decision.dropped = kind_name(finding.kind);
    return;
  }
  std::erase(labels, finding.label);
  if (replaces && std::ranges::find(labels, finding.other_label) == labels.end())
    labels.push_back(finding.other_label);
}

void follow_findings(const Report& report, bool relabel, Decisions& decisions) {
  const auto open_decision = [&](const Finding& finding) {
    const auto found = decisions.find(finding.id);
    return found == decisions.end() || !found->second.dropped.empty() || found->second.review.settles(finding)
               ? nullptr
               : &found->second;
  };
  for (const Finding& finding : report.findings) {
    Decision* decision = open_decision(finding);
    if (decision == nullptr) continue;
    if (finding.kind == Kind::mislabel || finding.kind == Kind::outlier)
      follow_flag(finding, relabel, *decision);
    if (finding.kind <= Kind::damage) decision->dropped = kind_name(finding.kind);
  }
  // A copy goes only if one that stays holds all of it. If the keeper goes, the first whole copy takes its
  // place.
  std::set<std::string_view> replaced;
  for (const Finding& finding : report.findings) {
    Decision* decision =
        finding.kind == Kind::repeat && finding.cause != "overlap" ? open_decision(finding) : nullptr;
    if (decision == nullptr) continue;
    const bool keeper_stays = decisions.at(finding.other_id).dropped.empty();
    if (keeper_stays || (finding.cause != "excerpt" && !replaced.insert(finding.other_id).second))
      decision->dropped = "repeat";
  }
}

void repair_splits(Decisions& decisions) {
  std::map<std::size_t, std::vector<Decision*>> cohorts;
  for (auto& [id, decision] : decisions) {
    if (decision.item->cohort != 0 && decision.dropped.empty() && !decision.split.empty())
      cohorts[decision.item->cohort].push_back(&decision);
  }
  for (const auto& [cohort, members] : cohorts) {
    std::vector<std::string_view> splits(members.size());
    std::ranges::transform(members, splits.begin(),
                           [](const Decision* member) -> std::string_view { return member->item->split; });
    const std::string_view home = splits[dataset::home_split(splits)];
    for (Decision* member : members) {
      if (!dataset::same_split(member->split, home)) member->split = home;
    }
  }
}

}  // namespace

std::vector<Decision> decide(const Report& report, const ExportOptions& options,
                             std::vector<std::string>& notes) {
  Decisions decisions;
  for (const ItemResult& item : report.items) {
    const Decision fresh{
        .item = &item, .split = item.split, .one_row = options.flags || options.repair_splits};
    Decision& decision = decisions.try_emplace(item.id, fresh).first->second;
    if (!item.label.empty()) decision.filed.push_back(item.label);
  }
  std::vector<Verdict> verdicts = report.verdicts;
  verdicts.insert(verdicts.end(), options.verdicts.begin(), options.verdicts.end());
  follow_verdicts(verdicts, decisions, notes);
  if (options.flags) follow_findings(report, options.relabel, decisions);
  if (options.repair_splits) repair_splits(decisions);

  std::vector<Decision> ordered;
  ordered.reserve(decisions.size());
  for (auto& [id, decision] : decisions) ordered.push_back(std::move(decision));
  std::stable_sort(ordered.begin(), ordered.end(), [](const Decision& a, const Decision& b) {
    return a.item->rows.at(0) < b.item->rows.at(0);
  });
  return ordered;
}

}  // namespace oddnote::report
