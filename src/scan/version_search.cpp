#include "scan/version_search.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/disjoint_sets.hpp"
#include "core/flat_archive.hpp"
#include "detect/versions/versions.hpp"
#include "scan/indexed_pieces.hpp"

namespace oddnote::scanning {

// What content is compared by.
struct PieceKind {
  bool by_chroma = false;
  Alphabet alphabet = Alphabet::chords;

  auto operator<=>(const PieceKind&) const = default;  // NOLINT(modernize-use-nullptr): there is no pointer
};

namespace {

std::optional<PieceKind> piece_kind(const Content& content, bool by_chords) {
  if (content.chromagram && !by_chords) return PieceKind{true};
  if ((content.chromagram || content.is_notation()) && content.has_sequence())
    return PieceKind{false, content.sequence.alphabet};
  return std::nullopt;
}

// For each of `chosen`, the place among them of the fullest of its copies.
std::vector<std::size_t> originals_among(std::span<const Entry> entries, std::span<const std::size_t> chosen,
                                         const Matches& repeats) {
  DisjointSets copies(entries.size());
  std::vector<bool> adds_little(entries.size());
  for (const detect::Match& repeat : repeats) {
    if (repeat.cause == RuleId::repeat_overlap) continue;
    copies.join(repeat.a, repeat.b);
    adds_little[repeat.a] = true;
  }
  const auto merit = [&](std::size_t k) {
    return std::pair(!adds_little[chosen[k]], entries[chosen[k]].content.sequence.symbols.size());
  };
  std::vector<std::size_t> fullest(entries.size(), chosen.size());  // under the name of each set
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    std::size_t& best = fullest[copies.find(chosen[k])];
    if (best == chosen.size() || merit(k) > merit(best)) best = k;
  }
  std::vector<std::size_t> originals(chosen.size());
  for (std::size_t k = 0; k < chosen.size(); ++k) originals[k] = fullest[copies.find(chosen[k])];
  return originals;
}

detect::Match version_match(const detect::VersionLink& link, std::size_t a, std::size_t b) {
  detect::Match match{.a = a, .b = b, .similarity = link.probability, .evidence = link.evidence};
  if (!link.alignment) return match;
  const Span in_a = link.alignment->second;
  const Span in_b = link.alignment->first;
  if (in_a.end <= in_a.start || in_b.end <= in_b.start) return match;
  match.overlap = in_a;
  match.speed = (in_b.end - in_b.start) / (in_a.end - in_a.start);
  match.offset = in_b.start - match.speed * in_a.start;
  return match;
}

}  // namespace

struct VersionSearch::OfOneKind {
  PieceKind kind;
  std::shared_ptr<const IndexedPieces> pieces;
  detect::VersionModel model;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, pieces, model);
  }
};

VersionSearch::VersionSearch(std::span<const Entry> entries, const Matches& repeats, const Options& options)
    : entry_count_(entries.size()), by_chords_(options.versions_by == "chords") {
  std::map<PieceKind, std::vector<std::size_t>> by_kind;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::optional<PieceKind> kind = piece_kind(entries[i].content, by_chords_);
    if (kind && !entries[i].review().dropped) by_kind[*kind].push_back(i);
  }
  for (const auto& [kind, chosen] : by_kind) {
    const auto pieces = std::make_shared<const IndexedPieces>(
        entries, chosen, originals_among(entries, chosen, repeats), kind.by_chroma, options);
    std::vector<detect::VersionLink> links;
    kinds_.push_back(
        std::make_shared<const OfOneKind>(OfOneKind{kind, pieces, {pieces->index, options.seed, links}}));
    for (const detect::VersionLink& link : links)
      links_.push_back(version_match(link, chosen[link.a], chosen[link.b]));
  }
  std::ranges::stable_sort(links_, std::greater(), &detect::Match::similarity);
}

Matches VersionSearch::versions_of(const Content& content) const {
  Matches matches;
  for (const auto& each : kinds_) {
    if (piece_kind(content, by_chords_) != each->kind) continue;
    for (const detect::VersionLink& link : each->model.versions_of(each->pieces->piece_of(content)))
      matches.push_back(version_match(link, entry_count_, each->pieces->entries[link.b]));
  }
  return matches;
}

std::shared_ptr<const IndexedPieces> VersionSearch::index_of(std::span<const std::size_t> entries) const {
  for (const auto& each : kinds_) {
    if (std::ranges::includes(each->pieces->entries, entries)) return each->pieces;
  }
  return nullptr;
}

void VersionSearch::save(FlatWriter& writer) const { writer(entry_count_, by_chords_, kinds_); }

VersionSearch VersionSearch::load(FlatReader& reader) {
  VersionSearch search;
  reader(search.entry_count_, search.by_chords_, search.kinds_);
  return search;
}

}  // namespace oddnote::scanning
