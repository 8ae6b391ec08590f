#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <unordered_map>

#include "core/wording.hpp"
#include "dataset/splits.hpp"
#include "scan/load/contents.hpp"

namespace oddnote::scanning {
namespace {

void merge_rows(Entry& first, const Entry& again, Contents& contents) {
  for (const auto& label : again.item.labels) {
    auto& labels = first.item.labels;
    const auto place = std::lower_bound(labels.begin(), labels.end(), label);
    if (place == labels.end() || *place != label) labels.insert(place, label);
  }
  first.more_rows.push_back(again.row);
  if (first.item.split == again.item.split || first.item.split.empty() || again.item.split.empty()) return;
  contents.findings.push_back(first.finding(
      Kind::leak, "same-row",
      fmt::format("the item is listed in both '{}' and '{}'", first.item.split, again.item.split)));
  const std::array<std::string_view, 2> splits = {first.item.split, again.item.split};
  if (dataset::home_split(splits) == 1) first.item.split = again.item.split;
}

}  // namespace

void make_ids_unique(Contents& contents) {
  auto& entries = contents.entries;
  std::unordered_map<std::string, std::vector<std::size_t>> holders(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) holders[entries[i].item.id].push_back(i);
  if (holders.size() == entries.size()) return;

  std::vector<bool> merged(entries.size());
  for (const auto& [id, same] : holders) {
    if (same.size() == 1) continue;
    std::map<std::pair<std::string, std::string>, std::size_t> distinct;
    std::vector<std::string> rows;
    std::size_t suffix = 1;
    for (const std::size_t i : same) {
      Entry& entry = entries[i];
      const auto [first, is_new] =
          distinct.try_emplace({entry.item.file.lexically_normal(), entry.content}, i);
      merged[i] = !is_new;
      if (!is_new) merge_rows(entries[first->second], entry, contents);
      while (is_new && i != same[0] && holders.contains(entry.item.id))
        entry.item.id = fmt::format("{}~{}", id, ++suffix);
      rows.push_back(std::to_string(entry.row));
    }
    const bool differ = distinct.size() > 1;
    contents.findings.push_back(entries[same[0]].finding(
        Kind::duplicate_id, differ ? "different-content" : "same-content",
        fmt::format("rows {} share this id; {}", listed(rows),
                    differ ? "they differ, and the later ones have ~2, ~3 and so on added to it here"
                           : "they are one item, which is judged once")));
  }
  std::size_t i = 0;
  std::vector<Entry> kept;
  for (Entry& entry : entries) {
    if (!merged[i++]) kept.push_back(std::move(entry));
  }
  entries = std::move(kept);
}

}  // namespace oddnote::scanning
