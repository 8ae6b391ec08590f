#include "scan/findings/findings.hpp"

#include <algorithm>

namespace oddnote::scanning {

std::vector<Finding> repeat_findings(const EntryAt& entry_at, const Matches& copies) {
  std::vector<Finding> findings;
  for (const detect::Match& match : copies) {
    const std::shared_ptr<const Entry> item = entry_at(match.a), other = entry_at(match.b);
    if (!is_expected(*item, *other, match)) findings.push_back(repeat_finding(*item, *other, match));
  }
  return findings;
}

ItemResult item_result(const Entry& own, const std::string& label, const std::string& unjudged) {
  const Item& item = own.item;
  std::vector<Membership> groups = item.groups;  // a report gives the first artist a field of its own
  if (const auto artist = std::ranges::find(groups, "artist", &Membership::grouping); artist != groups.end())
    groups.erase(artist);
  // With a row for each label, all rows under each label would grow with the square of their number.
  const bool all_rows =
      own.rows.size() < 2 || own.labels().empty() || label == *std::ranges::min_element(own.labels());
  return {.id = item.id,
          .label = label,
          .note = unjudged.empty() && label.empty() ? "it has no label" : unjudged,
          .remarks = own.content.remarks,
          .medium = own.content.medium,
          .filed = own.labels() == item.labels ? std::nullopt : std::optional(item.labels),
          .split = item.split,
          .artist = std::string(item.group("artist")),
          .groups = std::move(groups),
          .rows = all_rows ? own.rows : std::vector{own.rows[0]},
          .file = item.file,
          .within = item.within,
          .title = own.content.title.empty() ? item.title : own.content.title,
          .content = own.identity(),
          .signature = item.signature,
          .seconds = own.content.clip ? own.content.clip->info.seconds : 0,
          .sequence = own.content.has_sequence() ? std::optional(own.content.sequence) : std::nullopt,
          .book = own.content.book};
}

}  // namespace oddnote::scanning
