#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/wording.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {
namespace {

bool has_label(const Entry& entry, const std::string& label) {
  return std::binary_search(entry.item.labels.begin(), entry.item.labels.end(), label);
}

void relabel(Entry& entry, const Verdict& verdict) {
  auto& labels = entry.item.labels;
  if (verdict.label.empty() || verdict.label == entry.label()) labels.clear();
  std::erase(labels, verdict.label);
  if (!has_label(entry, verdict.new_label))
    labels.insert(std::lower_bound(labels.begin(), labels.end(), verdict.new_label), verdict.new_label);
  entry.confirmed.push_back(verdict.new_label);
}

// Returns why the verdict does not apply, or nothing if it did.
std::string_view carry_out(const Verdict& verdict, Entry& entry) {
  if (!verdict.content.empty() && verdict.content != entry.content) return "its content has changed";
  const bool whole = verdict.label.empty() || verdict.label == entry.label();
  const bool done = verdict.action == Verdict::Action::relabel && has_label(entry, verdict.new_label);
  if (verdict.action == Verdict::Action::drop) {
    entry.dropped = true;
  } else if (!whole && !done && !has_label(entry, verdict.label)) {
    return "its label has changed";
  } else if (verdict.action == Verdict::Action::relabel) {
    relabel(entry, verdict);
  } else {
    entry.accepted = true;
    if (whole) entry.confirmed = entry.item.labels;
    entry.confirmed.push_back(verdict.label);
  }
  return {};
}

// Finds the entry that a verdict speaks of: by id, or else by content, if the file was moved or renamed.
class EntryIndex {
 public:
  explicit EntryIndex(std::vector<Entry>& entries) {
    for (Entry& entry : entries) {
      by_id_[entry.item.id] = &entry;
      if (!entry.content.empty() && !by_content_.try_emplace(entry.content, &entry).second)
        by_content_[entry.content] = nullptr;
    }
  }

  Entry* find(const Verdict& verdict) const {
    if (const auto named = by_id_.find(verdict.id); named != by_id_.end()) return named->second;
    // A copy that was dropped and deleted has the content of the one that was kept.
    const auto same = by_content_.find(verdict.content);
    if (verdict.action == Verdict::Action::drop || same == by_content_.end() || same->second == nullptr)
      return nullptr;
    return has_label(*same->second,
                     verdict.action == Verdict::Action::keep ? verdict.label : verdict.new_label)
               ? same->second
               : nullptr;
  }

 private:
  std::unordered_map<std::string_view, Entry*> by_id_, by_content_;
};

}  // namespace

void apply_verdicts(std::span<const Verdict> verdicts, Contents& contents) {
  if (verdicts.empty()) return;
  std::map<std::pair<std::string_view, std::string_view>, const Verdict*> latest;
  for (const Verdict& verdict : verdicts) latest[{verdict.id, verdict.label}] = &verdict;

  const EntryIndex index(contents.entries);
  std::vector<std::string> removed;
  for (const Verdict& verdict : verdicts) {
    if (latest[{verdict.id, verdict.label}] != &verdict) continue;
    Entry* entry = index.find(verdict);
    if (entry == nullptr && verdict.action == Verdict::Action::drop) {
      removed.push_back(verdict.id);
      continue;
    }
    const std::string_view obstacle = entry == nullptr ? "the item is gone" : carry_out(verdict, *entry);
    if (obstacle.empty()) continue;
    contents.findings.push_back({.kind = Kind::stale_verdict,
                                 .id = verdict.id,
                                 .label = verdict.label,
                                 .cause = entry == nullptr ? "gone" : "changed",
                                 .reason = fmt::format("The verdict '{}' was not applied: {}.",
                                                       action_name(verdict.action), obstacle)});
  }
  for (Entry& entry : contents.entries) {
    if (entry.dropped) entry.unjudged = "a verdict drops it";
  }
  if (!removed.empty())
    contents.notes.push_back(fmt::format("Gone, as their verdicts asked: {}.", listed(removed)));
}

}  // namespace oddnote::scanning
