#include "scan/family_verdicts.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "core/disjoint_sets.hpp"

namespace oddnote::scanning {
namespace {

// Union-find in which a set may have a name, and two sets of different names never merge.
class NamedFamilies {
 public:
  NamedFamilies(std::span<const Entry> entries, const Matches& repeats)
      : sets_(entries.size()), names_(entries.size()) {
    for (const detect::Match& repeat : repeats) sets_.join(repeat.a, repeat.b);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (name(i).empty()) name(i) = entries[i].review().family;
    }
  }

  std::string_view& name(std::size_t entry) { return names_[sets_.find(entry)]; }
  bool together(std::size_t a, std::size_t b) { return sets_.find(a) == sets_.find(b); }

  // Returns false if the names forbid it.
  bool join(std::size_t a, std::size_t b) {
    if (!name(a).empty() && !name(b).empty() && name(a) != name(b)) return false;
    const std::string_view both = name(a).empty() ? name(b) : name(a);
    sets_.join(a, b);
    name(a) = both;
    return true;
  }

 private:
  DisjointSets sets_;
  std::vector<std::string_view> names_;
};

}  // namespace

Matches follow_family_verdicts(std::span<const Entry> entries, const Matches& repeats, Matches versions) {
  if (std::ranges::all_of(entries, [](const Entry& entry) { return entry.review().family.empty(); }))
    return versions;

  // The closest pairs go first, so that an entry without a verdict joins the family that it is most like.
  std::vector<std::size_t> order(versions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t k) { return versions[k].similarity; });
  NamedFamilies families(entries, repeats);
  std::vector<bool> allowed(versions.size());
  for (const std::size_t k : order) allowed[k] = families.join(versions[k].a, versions[k].b);

  Matches links;
  for (std::size_t k = 0; k < versions.size(); ++k) {
    if (allowed[k]) links.push_back(std::move(versions[k]));
  }
  std::map<std::string_view, std::size_t> firsts;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].review().family.empty() || entries[i].review().dropped) continue;
    const std::size_t first = firsts.try_emplace(entries[i].review().family, i).first->second;
    if (!families.together(i, first) && families.join(i, first))
      links.push_back({.a = i, .b = first, .evidence = "a verdict puts them in one family"});
  }
  return links;
}

}  // namespace oddnote::scanning
