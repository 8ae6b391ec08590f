#include "scan/covers.hpp"

#include <algorithm>

#include "core/disjoint_sets.hpp"
#include "detect/covers/covers.hpp"

namespace oddnote::scanning {

Covers search_covers(std::span<const Entry> entries, const Matches& repeats, const Options& options) {
  std::vector<const Chromagram*> chromagrams(entries.size());
  std::ranges::transform(entries, chromagrams.begin(), [](const Entry& entry) {
    return entry.review.dropped ? nullptr : entry.content.chromagram.get();
  });
  if (options.versions_by == "chords" || std::ranges::count(chromagrams, nullptr) == std::ssize(entries))
    return nullptr;
  DisjointSets copies(entries.size());
  for (const detect::Match& repeat : repeats) copies.join(repeat.a, repeat.b);
  std::vector<std::size_t> sources(entries.size());
  for (std::size_t i = 0; i < sources.size(); ++i) sources[i] = copies.find(i);
  return std::make_shared<const detect::CoverSearch>(chromagrams, std::move(sources), options.seed);
}

Matches with_cover_links(Matches versions, const Covers& covers) {
  if (!covers) return versions;
  for (const detect::CoverPair& tie : detect::tie_covers(*covers)) {
    const auto& [score, first, second, semitones] = tie.alignment;
    if (first.end <= first.start || second.end <= second.start) continue;
    const double speed = (second.end - second.start) / (first.end - first.start);
    versions.push_back({.a = tie.a,
                        .b = tie.b,
                        .similarity = detect::cover_similarity(tie.closeness),
                        .offset = second.start - speed * first.start,
                        .overlap = first,
                        .speed = speed});
  }
  std::ranges::stable_sort(versions, std::greater(), &detect::Match::similarity);
  return versions;
}

bool joins_two_takes(std::span<const Entry> entries, const detect::Match& match) {
  const Content& a = entries[match.a].content;
  const Content& b = entries[match.b].content;
  if (a.clip || (!a.chromagram && !b.chromagram)) return false;
  return !a.chromagram || !b.chromagram || a.chromagram->values != b.chromagram->values;
}

}  // namespace oddnote::scanning
