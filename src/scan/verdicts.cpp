#include <fmt/core.h>

#include <utility>

#include "core/wording.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {

void apply_verdicts(std::span<const Verdict> verdicts, Contents& contents) {
  std::vector<dataset::Subject> subjects;
  for (const Entry& entry : contents.entries) {
    if (!entry.upload)
      subjects.push_back({entry.item.id, entry.content, entry.item.labels});  // uploads come last
  }
  dataset::Reviews reviews = dataset::review(subjects, verdicts);
  for (std::size_t i = 0; i < contents.entries.size(); ++i) {
    Entry& entry = contents.entries[i];
    entry.review = entry.upload ? dataset::Review{entry.item.labels} : std::move(reviews.items[i]);
    if (entry.review.labels != entry.item.labels)
      entry.filed = std::exchange(entry.item.labels, entry.review.labels);
    if (entry.review.dropped) entry.unjudged = "a verdict drops it";
  }

  std::vector<std::string> removed;
  for (const auto& [verdict, gone] : reviews.unapplied) {
    if (gone && verdict->action == Verdict::Action::drop) {
      removed.push_back(verdict->id);
      continue;
    }
    contents.findings.push_back(
        {.kind = Kind::stale_verdict,
         .id = verdict->id,
         .label = verdict->label,
         .cause = gone ? "gone" : "changed",
         .reason = fmt::format("The verdict '{}' was not applied: {}.", action_name(verdict->action),
                               gone ? "the item is gone" : "its content or its label has changed")});
  }
  if (!removed.empty())
    contents.notes.push_back(fmt::format("Gone, as their verdicts asked: {}.", listed(removed)));
}

}  // namespace oddnote::scanning
