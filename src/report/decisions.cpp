#include "report/decisions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/splits.hpp"
#include "core/wording.hpp"

namespace oddnote::report {
namespace {

using Decisions = std::map<std::string_view, Decision>;

bool means_all_labels(const std::string& label, const Decision& decision) {
  return label.empty() || label == fmt::format("{}", fmt::join(decision.labels, ", "));
}

void change_label(Decision& decision, const std::string& from, const std::string& to) {
  auto& labels = decision.labels;
  if (means_all_labels(from, decision)) labels.clear();
  std::erase(labels, from);
  if (std::ranges::find(labels, to) == labels.end()) labels.push_back(to);
  decision.relabelled = true;
}

bool still_applies(const Verdict& verdict, const Decision& decision) {
  if (!verdict.content.empty() && verdict.content != decision.item->content) return false;
  const auto has = [&](const std::string& label) {
    return std::ranges::find(decision.labels, label) != decision.labels.end();
  };
  return verdict.action == Verdict::Action::drop || means_all_labels(verdict.label, decision) ||
         has(verdict.label) || has(verdict.new_label);
}

void follow_verdicts(const Report& report, const ExportOptions& options, Decisions& decisions,
                     std::vector<std::string>& notes) {
  std::map<std::pair<std::string_view, std::string_view>, const Verdict*> latest;
  for (const auto* verdicts : {&report.verdicts, &options.verdicts}) {
    for (const Verdict& verdict : *verdicts) latest[{verdict.id, verdict.label}] = &verdict;
  }
  std::vector<std::string> stale;
  for (const auto& [key, verdict] : latest) {
    const auto found = decisions.find(verdict->id);
    if (found == decisions.end() || !still_applies(*verdict, found->second)) {
      stale.push_back(verdict->id);
      continue;
    }
    Decision& decision = found->second;
    decision.reviewed = true;
    if (verdict->action == Verdict::Action::drop) decision.dropped = "verdict";
    if (verdict->action == Verdict::Action::relabel)
      change_label(decision, verdict->label, verdict->new_label);
  }
  if (!stale.empty())
    notes.push_back(
        fmt::format("Verdicts on items that have changed or gone were not applied: {}.", listed(stale)));
}

// One wrong label among several costs the item that label alone.
void follow_flag(const Finding& finding, bool relabel, Decision& decision) {
  if (finding.kind == Kind::mislabel && relabel)
    return change_label(decision, finding.label, finding.other_label);
  if (decision.labels.size() > 1) {
    decision.relabelled = std::erase(decision.labels, finding.label) > 0;
  } else {
    decision.dropped = kind_name(finding.kind);
  }
}

void follow_findings(const Report& report, bool relabel, Decisions& decisions) {
  const auto open_decision = [&](const Finding& finding) {
    const auto found = decisions.find(finding.id);
    return found == decisions.end() || found->second.reviewed || !found->second.dropped.empty()
               ? nullptr
               : &found->second;
  };
  for (const Finding& finding : report.findings) {
    Decision* decision = open_decision(finding);
    if (decision == nullptr) continue;
    if (finding.kind == Kind::mislabel || finding.kind == Kind::outlier)
      follow_flag(finding, relabel, *decision);
    if (finding.kind == Kind::unreadable || finding.kind == Kind::missing || finding.kind == Kind::damage)
      decision->dropped = kind_name(finding.kind);
  }
  // If the copy to keep goes for another reason, the next takes its place.
  std::set<std::string_view> replaced;
  for (const Finding& finding : report.findings) {
    const bool whole_copy = finding.kind == Kind::repeat && finding.cause != "overlap";
    Decision* decision = whole_copy ? open_decision(finding) : nullptr;
    if (decision == nullptr) continue;
    const std::string& keeper_dropped = decisions.at(finding.other_id).dropped;
    if (keeper_dropped.empty() || keeper_dropped == "repeat" || !replaced.insert(finding.other_id).second)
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
    std::vector<std::string_view> splits;
    for (const Decision* member : members) splits.emplace_back(member->item->split);
    const std::string_view home = splits[home_split(splits)];
    for (Decision* member : members) {
      if (!same_split(member->split, home)) member->split = home;
    }
  }
}

}  // namespace

std::vector<Decision> decide(const Report& report, const ExportOptions& options,
                             std::vector<std::string>& notes) {
  Decisions decisions;
  for (const ItemResult& item : report.items) {
    Decision& decision =
        decisions.try_emplace(item.id, Decision{.item = &item, .split = item.split}).first->second;
    if (!item.label.empty()) decision.labels.push_back(item.label);
  }
  follow_verdicts(report, options, decisions, notes);
  if (options.flags) follow_findings(report, options.relabel, decisions);
  if (options.repair_splits) repair_splits(decisions);

  std::vector<Decision> ordered;
  for (auto& [id, decision] : decisions) ordered.push_back(std::move(decision));
  std::ranges::stable_sort(ordered, {}, [](const Decision& decision) { return decision.item->rows.at(0); });
  return ordered;
}

}  // namespace oddnote::report
