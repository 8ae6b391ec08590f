#include <algorithm>
#include <map>
#include <set>

#include "core/disjoint_sets.hpp"
#include "detect/covers/covers.hpp"

namespace oddnote::detect {
namespace {

constexpr double kFalseLinkShare = 0.04;
constexpr double kFalseLinksAnyway = 0.3;  // so that the only cover in a collection can be found

// The closest pairs, as far down as few of them would be there by chance: Benjamini and Hochberg's rule.
std::vector<CoverPair> likely_links(const CoverSearch& search) {
  std::vector<CoverPair> links;
  std::ranges::copy_if(search.pairs(), std::back_inserter(links),
                       [](const CoverPair& pair) { return pair.closeness >= kStockTailStart; });
  std::ranges::stable_sort(links, std::greater(), &CoverPair::closeness);
  double recordings = 0;
  for (std::size_t i = 0; i < search.size(); ++i) recordings += search.comparable(i) ? 1 : 0;
  const double pairs = recordings * (recordings - 1) / 2;
  while (!links.empty() && pairs * stock_tail_chance(links.back().closeness) >
                               kFalseLinksAnyway + kFalseLinkShare * static_cast<double>(links.size())) {
    links.pop_back();
  }
  return links;
}

// The families so far, counted in sources, since a copy adds no evidence.
class CoverFamilies {
 public:
  explicit CoverFamilies(const CoverSearch& search) : sets_(search.size()), sizes_(search.size(), 1) {}

  std::size_t of(std::size_t source) { return sets_.find(source); }
  bool is_single(std::size_t source) { return sizes_[of(source)] == 1; }

  void join(std::size_t a, std::size_t b) {
    const std::size_t size = sizes_[of(a)] + sizes_[of(b)];
    if (sets_.join(a, b)) sizes_[of(a)] = size;
  }

 private:
  DisjointSets sets_;
  std::vector<std::size_t> sizes_;
};

// Joins the families between which there are links from two sources to two. Returns whether there were any.
bool join_supported(const CoverSearch& search, std::span<const CoverPair> links, CoverFamilies& families) {
  std::map<std::pair<std::size_t, std::size_t>, std::set<std::size_t>>
      ends;  // in the first, towards the second
  for (const CoverPair& link : links) {
    const std::size_t a = search.source(link.a);
    const std::size_t b = search.source(link.b);
    if (families.of(a) == families.of(b)) continue;
    ends[{families.of(a), families.of(b)}].insert(a);
    ends[{families.of(b), families.of(a)}].insert(b);
  }
  bool joined = false;
  for (const auto& [between, sources] : ends) {
    if (sources.size() < 2 || ends.at({between.second, between.first}).size() < 2) continue;
    families.join(between.first, between.second);
    joined = true;
  }
  return joined;
}

}  // namespace

std::vector<CoverPair> tie_covers(const CoverSearch& search) {
  std::vector<CoverPair> links = likely_links(search);
  CoverFamilies families(search);
  for (const CoverPair& link : links) {
    const std::size_t a = search.source(link.a);
    const std::size_t b = search.source(link.b);
    if (families.is_single(a) || families.is_single(b)) families.join(a, b);
  }
  while (join_supported(search, links, families)) continue;
  std::erase_if(links, [&](const CoverPair& link) {
    return families.of(search.source(link.a)) != families.of(search.source(link.b));
  });
  return links;
}

}  // namespace oddnote::detect
