// A finding for each two families that share a passage, unless the labels say that they are one piece.
#include <algorithm>
#include <cmath>
#include <set>

#include "scan/passages.hpp"
#include "scan/pieces.hpp"
#include "scan/rules/rules.hpp"

namespace oddnote::scanning {
namespace {

struct Borrowing {
  std::size_t entry = 0;
  detect::Passage passage;
};

// Nothing tells who borrowed from whom. The finding goes to the piece with fewer notes.
std::vector<Borrowing> borrowings_of(const Analysis& analysis) {
  const auto notes_of = [&](std::size_t i) { return analysis.entries[i].content.score->whole.notes; };
  const auto rank = [&](std::size_t i) { return std::pair(notes_of(i), i); };
  std::vector<Borrowing> borrowings;
  for (std::size_t i = 0; i < analysis.passages.size(); ++i) {
    for (const detect::Passage& passage : analysis.passages[i].with_strangers) {
      Borrowing& borrowing = borrowings.emplace_back(Borrowing{i, passage});
      if (rank(i) < rank(passage.other)) continue;
      std::swap(borrowing.entry, borrowing.passage.other);
      std::swap(borrowing.passage.here, borrowing.passage.there);
      borrowing.passage.shift = -passage.shift;
    }
  }
  // Of pieces that have about as much of a passage, the fullest is likeliest to be its source.
  std::ranges::stable_sort(borrowings, std::greater(), [&](const Borrowing& each) {
    return each.passage.measures.variety * std::log(notes_of(each.passage.other));
  });
  return borrowings;
}

bool lies_mostly_within(Span span, Span other) {
  return 2 * (std::min(span.end, other.end) - std::max(span.start, other.start)) > span.end - span.start;
}

}  // namespace

std::vector<Finding> passage_findings(const Analysis& analysis) {
  const auto& entries = analysis.entries;
  const std::vector<bool> by_style = labelled_by_style(analysis.parts, entries.size());
  const auto& families = analysis.groupings.families.first;
  std::set<std::pair<std::size_t, std::size_t>> named;
  std::vector<std::vector<Span>> raised(analysis.passages.size());
  std::vector<Finding> findings;
  for (const Borrowing& borrowing : borrowings_of(analysis)) {
    const Entry& entry = entries[borrowing.entry];
    const Entry& other = entries[borrowing.passage.other];
    if (!by_style[borrowing.entry] && entry.shares_a_label(other)) continue;
    // Where many pieces have one passage, each names one of the others.
    const Span span = borrowing.passage.here.quarters;
    std::vector<Span>& spans = raised[borrowing.entry];
    if (std::ranges::any_of(spans, [&](Span earlier) { return lies_mostly_within(span, earlier); })) continue;
    spans.push_back(span);
    if (!named.insert(std::minmax(families[borrowing.entry], families[borrowing.passage.other])).second)
      continue;
    findings.push_back(passage_finding(entry, other.item.id, borrowing.passage));
    findings.back().other_label = other.label();
  }
  return findings;
}

}  // namespace oddnote::scanning
