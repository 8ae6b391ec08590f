#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "dataset/splits.hpp"
#include "scan/findings/findings.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {
namespace {

using Tied = std::vector<const Entry*>;

// Calls `leak(entry, home)` for each entry outside the split where the tied entries are at home.
template <class Leak>
void for_each_stray(const Tied& tied, const Leak& leak) {
  std::vector<std::string_view> splits(tied.size());
  std::ranges::transform(tied, splits.begin(),
                         [](const Entry* entry) -> std::string_view { return entry->item.split; });
  const Entry& home = *tied[dataset::home_split(splits)];
  for (const Entry* entry : tied) {
    if (!dataset::same_split(entry->item.split, home.item.split)) leak(*entry, home);
  }
}

}  // namespace

void report_leaks(const Collection& collection, Report& report) {
  const auto& entries = collection.entries;
  std::map<std::size_t, Tied> by_repeat;
  std::map<std::string, Tied> by_artist;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].item.split.empty() || entries[i].cohort == 0) continue;
    by_repeat[entries[i].first_copy].push_back(&entries[i]);
    if (const std::string artist = artist_key(entries[i].item); !artist.empty())
      by_artist[artist].push_back(&entries[i]);
  }

  const auto add = [&](const Entry& entry, const Entry& home, const char* cause, const std::string& tie,
                       double score) {
    Finding& finding = report.findings.emplace_back(entry.finding(
        Kind::leak, cause, fmt::format("in '{}', but {} in '{}'", entry.item.split, tie, home.item.split)));
    finding.other_id = home.item.id;
    finding.evidence = fmt::format("{} is in '{}'.", home.item.id, home.item.split);
    finding.score = score;
  };
  for (const auto& [first, tied] : by_repeat) {
    for_each_stray(tied, [&](const Entry& entry, const Entry& home) {
      add(entry, home, "repeat", "it has a repeat", 1);
    });
  }
  for (const auto& [artist, tied] : by_artist) {
    for_each_stray(tied, [&](const Entry& entry, const Entry& home) {
      add(entry, home, "artist", fmt::format("its artist '{}' is also", entry.item.artist), 0.5);
    });
  }
}

}  // namespace oddnote::scanning
