#include "scan/collection.hpp"

#include <tuple>

#include "core/sort_large.hpp"

namespace oddnote::scanning {

void sort_by_content(std::vector<Entry>& entries) {
  sort_large(entries, [](const Entry& entry) {
    return std::tie(entry.labels(), entry.content.sequence.symbols, entry.content.hash, entry.item.id);
  });
}

EntryAt entries_in(std::span<const Entry> entries) {
  return
      [entries](std::size_t i) { return std::shared_ptr<const Entry>(std::shared_ptr<void>(), &entries[i]); };
}

Collection apply_verdicts(std::vector<Entry> entries, std::vector<Verdict> verdicts) {
  std::vector<verdicts::Subject> subjects;
  subjects.reserve(entries.size());
  for (const Entry& entry : entries) {
    const Item& item = entry.item;
    subjects.push_back({item.id, entry.content.hash, item.labels, item.split, item.signature});
  }
  const verdicts::Subjects index(subjects);
  for (Verdict& verdict : verdicts) index.tie(verdict);
  verdicts::Reviews reviews = verdicts::review(subjects, index, verdicts);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Entry& entry = entries[i];
    entry.copy_mark = index.content(i).substr(entry.content.hash.size());
    entry.reviewed = reviews.items[i] == verdicts::Review{entry.item.labels}
                         ? nullptr
                         : std::make_shared<const verdicts::Review>(std::move(reviews.items[i]));
  }
  sort_by_content(entries);
  return {std::move(entries), std::move(verdicts), {std::move(reviews.stale), std::move(reviews.notes)}};
}

}  // namespace oddnote::scanning
