#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "core/disjoint_sets.hpp"
#include "dataset/conventions.hpp"
#include "io/text.hpp"
#include "scan/ties.hpp"

namespace oddnote::scanning {
namespace {

// A name apart from its spelling; empty if it names nobody. In an id, case and signs count.
std::string name_key(std::string_view name, bool is_artist) {
  if (name.empty()) return {};
  std::string key = io::spelling_key(name);
  if (key.empty() || dataset::is_one_of(key, dataset::conventions::kNobody)) return {};
  return is_artist || name.find_first_of("0123456789") == name.npos ? key : std::string(name);
}

// An item that is in several groups of one grouping, as a duet is, ties them all.
Grouping by_name(std::span<const Entry> entries, const std::string& name) {
  DisjointSets sets(entries.size());
  std::unordered_map<std::string, std::size_t> firsts;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Item& item = entries[i].item;
    for (const Membership& membership : item.groups) {
      std::string key =
          membership.grouping != name || entries[i].review().dropped ? "" : group_key(item, membership);
      if (!key.empty()) sets.join(i, firsts.try_emplace(std::move(key), i).first->second);
    }
  }
  Grouping grouping{name};
  for (std::size_t i = 0; i < entries.size(); ++i) grouping.first.push_back(sets.find(i));
  return grouping;
}

Grouping connected(std::string name, DisjointSets& sets, std::size_t entries, const Matches& matches) {
  for (const auto& match : matches) sets.join(match.a, match.b);
  Grouping grouping{std::move(name)};
  for (std::size_t i = 0; i < entries; ++i) grouping.first.push_back(sets.find(i));
  return grouping;
}

}  // namespace

std::string group_key(const Item& item, const Membership& membership) {
  const auto& [grouping, group] = membership;
  std::string key = name_key(group, grouping == "artist");
  // Many artists have a "Greatest Hits".
  if (!key.empty() && grouping == "album" && key.find_first_not_of("0123456789") != key.npos)
    key += '\n' + name_key(item.group("artist"), true);
  return key;
}

Groupings group_entries(std::span<const Entry> entries, const Matches& repeats, const Matches& versions) {
  std::set<std::string> names;
  for (const Entry& entry : entries) {
    for (const Membership& membership : entry.item.groups) names.insert(membership.grouping);
  }
  DisjointSets sets(entries.size());
  Groupings groupings{connected("repeat", sets, entries.size(), repeats),
                      connected("version", sets, entries.size(), versions)};
  for (const std::string& name : names) groupings.named.push_back(by_name(entries, name));
  const std::array all = {groupings.families, joined("", entries.size(), groupings.named)};
  groupings.cohorts = joined("cohort", entries.size(), all);
  return groupings;
}

}  // namespace oddnote::scanning
