#include "scan/collection.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace oddnote::scanning {

Collection apply_verdicts(std::vector<LoadedItem> items, std::vector<Verdict> verdicts) {
  std::vector<verdicts::Subject> subjects;
  for (const auto& [item, rows, upload, content] : items) {
    if (!upload) subjects.push_back({item.id, content.hash, item.labels, item.split, item.signature});
  }
  const verdicts::Subjects index(subjects);
  for (Verdict& verdict : verdicts) index.tie(verdict);
  verdicts::Reviews reviews = verdicts::review(subjects, index, verdicts);
  std::vector<std::string> identities(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {  // uploads come last
    identities[i] = items[i].upload ? items[i].content.hash : index.content(i);
    if (items[i].upload) reviews.items.push_back({items[i].item.labels});
  }

  // Sampling and rounding in the detectors follow this order, and so do not depend on that of the rows.
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const LoadedItem& loaded = items[i];
    return std::tie(loaded.upload, reviews.items[i].labels, loaded.content.sequence.symbols,
                    loaded.content.hash, loaded.item.id);
  });
  Collection collection{{}, std::move(verdicts), {std::move(reviews.stale), std::move(reviews.notes)}};
  collection.entries.reserve(items.size());
  for (const std::size_t i : order)
    collection.entries.push_back(
        {std::move(items[i]), std::move(identities[i]), std::move(reviews.items[i])});
  return collection;
}

}  // namespace oddnote::scanning
