#include <algorithm>
#include <set>

#include "align/chord_key.hpp"
#include "align/multiple.hpp"
#include "core/parallel.hpp"
#include "scan/findings/findings.hpp"
#include "scan/indexed_pieces.hpp"

namespace oddnote::scanning {
namespace {

constexpr std::size_t kTypicalItems = 3;
constexpr std::size_t kConsensusMembers = 9;  // more of them hardly change a majority

// `claims` are unflagged, most typical first.
Sequence consensus_of(const Part& part, const Judgements& judgements, std::span<const std::size_t> claims) {
  std::vector<std::vector<Symbol>> members;
  for (const std::size_t c : claims.first(std::min(claims.size(), kConsensusMembers))) {
    const auto& symbols = part.sequences[part.claims[c].item].symbols;
    members.push_back(
        part.medium == Medium::chords ? align::transposed(symbols, judgements.claims[c].key_shift) : symbols);
  }
  // The melodies of arrangements may come from different parts, and a majority of those would be no melody.
  const bool arrangements = part.pieces && part.pieces->index.measure() == detect::Measure::arrangements;
  const Sequence& model =
      part.sequences[part.claims[claims[arrangements ? align::medoid_of(members) : 0]].item];
  return {.alphabet = model.alphabet,
          .symbols = arrangements ? model.symbols : align::consensus_of(members),
          .first_pitch = model.first_pitch};
}

}  // namespace

std::vector<LabelResult> describe_labels(const Survey& survey, const Part& part,
                                         const Judgements& judgements) {
  std::vector<std::vector<std::size_t>> claims_of(part.labels.size());
  for (std::size_t c = 0; c < part.claims.size(); ++c) claims_of[part.claims[c].label].push_back(c);

  std::vector<LabelResult> results(part.labels.size());
  for (std::size_t label = 0; label < results.size() && part.has_sequences(); ++label) {
    std::set<std::size_t> distinct;
    for (const std::size_t c : claims_of[label])
      distinct.insert(part.groupings.repeats.first[part.claims[c].item]);
    results[label].equal_sequences = claims_of[label].size() - distinct.size();
  }
  std::vector<bool> uninformative(results.size());
  for (const std::size_t label : judgements.uninformative) uninformative[label] = true;
  parallel_for(results.size(), [&](std::size_t label) {
    LabelResult& result = results[label];
    std::vector<std::size_t>& claims = claims_of[label];
    result.label = part.labels[label];
    result.medium = part.medium;
    result.items = claims.size();
    result.uninformative = uninformative[label];
    result.flagged = std::erase_if(claims, [&](std::size_t c) { return judgements.claims[c].flagged; });
    std::ranges::stable_sort(claims, std::greater{},
                             [&](std::size_t c) { return judgements.claims[c].typicality; });
    for (const std::size_t c : claims) {
      const std::size_t entry = part.entries[part.claims[c].item];
      if (!survey.damage.damaged[entry] && result.typical.size() < kTypicalItems)
        result.typical.push_back(survey.entry_at(entry)->item.id);
    }
    if (part.has_sequences() && !part.by_style && !claims.empty())
      result.consensus = consensus_of(part, judgements, claims);
    if (judgements.confusion.empty()) return;
    for (const auto& [other, share] : judgements.confusion[label])
      result.confused_with.push_back({part.labels[other], share});
  });
  std::erase_if(results, [](const LabelResult& result) { return result.items == 0; });
  return results;
}

}  // namespace oddnote::scanning
