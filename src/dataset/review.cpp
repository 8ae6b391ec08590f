#include "dataset/review.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

template <class Range, class Value>
bool holds(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

// Finds the item that a verdict speaks of: by id, or else by content, if it was moved or renamed.
class SubjectIndex {
 public:
  explicit SubjectIndex(std::span<const Subject> subjects) : subjects_(subjects) {
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      by_id_[subjects[i].id] = i;
      if (!by_content_.try_emplace(subjects[i].content, i).second) by_content_[subjects[i].content].reset();
    }
  }

  bool has_id(std::string_view id) const { return by_id_.contains(id); }

  std::optional<std::size_t> find(const Verdict& verdict) const {
    const auto named = by_id_.find(verdict.id);
    if (named != by_id_.end() &&
        (verdict.content.empty() || verdict.content == subjects_[named->second].content))
      return named->second;
    // A drop never follows content: a copy that was dropped and deleted has that of the one that was kept.
    const auto same = by_content_.find(verdict.content);
    if (verdict.action == Verdict::Action::drop || verdict.content.empty() || same == by_content_.end())
      return std::nullopt;
    return same->second;
  }

 private:
  std::span<const Subject> subjects_;
  std::unordered_map<std::string_view, std::size_t> by_id_;
  std::unordered_map<std::string_view, std::optional<std::size_t>> by_content_;  // none if several share it
};

std::vector<Kind> kinds_seen(const Verdict& verdict) {
  const auto words = io::split_words(verdict.kinds);
  std::vector<Kind> kinds;
  for (int kind = 0; kind < kKindCount; ++kind) {
    if (words.empty() || holds(words, kind_name(Kind(kind)))) kinds.push_back(Kind(kind));
  }
  return kinds;
}

// Returns false if the item no longer has the label that the verdict is about.
bool carry_out(const Verdict& verdict, Review& review) {
  auto& labels = review.labels;
  const bool all_labels = verdict.label.empty() || verdict.label == joined_labels(labels);
  const bool done = verdict.action == Verdict::Action::relabel && holds(labels, verdict.new_label);
  if (verdict.action != Verdict::Action::drop && !all_labels && !done && !holds(labels, verdict.label))
    return false;

  review.dropped = verdict.action == Verdict::Action::drop;
  if (verdict.action == Verdict::Action::relabel) {
    std::erase_if(labels, [&](const auto& label) {
      return all_labels || label == verdict.label || label == verdict.new_label;
    });
    labels.insert(std::lower_bound(labels.begin(), labels.end(), verdict.new_label), verdict.new_label);
    review.confirmed.push_back(verdict.new_label);
  } else if (verdict.action == Verdict::Action::keep) {
    const std::vector<Kind> seen = kinds_seen(verdict);
    review.accepted.insert(review.accepted.end(), seen.begin(), seen.end());
    for (const auto& label : labels) {
      const bool judged = holds(seen, Kind::mislabel) || holds(seen, Kind::outlier);
      if (judged && (all_labels || label == verdict.label)) review.confirmed.push_back(label);
    }
  }
  return true;
}

}  // namespace

bool Review::settles(const Finding& finding) const {
  if (finding.kind == Kind::stale_verdict) return false;
  if (finding.kind != Kind::mislabel && finding.kind != Kind::outlier)
    return dropped || holds(accepted, finding.kind);
  return dropped || holds(confirmed, finding.label) || !holds(labels, finding.label);
}

std::string joined_labels(std::span<const std::string> labels) {
  std::string joined;
  for (const auto& label : labels) joined.append(joined.empty() ? "" : ", ").append(label);
  return joined;
}

Reviews review(std::span<const Subject> subjects, std::span<const Verdict> verdicts) {
  Reviews reviews;
  for (const Subject& subject : subjects)
    reviews.items.push_back({{subject.labels.begin(), subject.labels.end()}});
  if (verdicts.empty()) return reviews;

  std::map<std::pair<std::string_view, std::string_view>, const Verdict*> latest;
  for (const Verdict& verdict : verdicts) latest[{verdict.id, verdict.label}] = &verdict;
  const SubjectIndex index(subjects);
  std::unordered_map<std::string_view, const Verdict*> last_applied;
  for (const Verdict& verdict : verdicts) {
    if (latest[{verdict.id, verdict.label}] != &verdict) continue;
    const auto subject = index.find(verdict);
    if (subject && carry_out(verdict, reviews.items[*subject])) {
      last_applied[verdict.id] = &verdict;
    } else {
      reviews.unapplied.push_back({&verdict, !index.has_id(verdict.id)});
    }
  }
  std::erase_if(reviews.unapplied, [&](const Unapplied& unapplied) {
    const auto later = last_applied.find(unapplied.verdict->id);
    return later != last_applied.end() && later->second > unapplied.verdict;
  });
  return reviews;
}

}  // namespace oddnote::dataset
