#include "detect/groups/pair_hmm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "align/chord_key.hpp"
#include "core/parallel.hpp"

namespace oddnote::detect {
namespace {

// A longer query is judged by evenly spaced excerpts, so that a pair's cost grows with length, not its
// square.
constexpr float kAgileLeave = 0.08F;
constexpr float kWholeRatio = 0.8F;  // of the two lengths; below it, the shorter may well be a fragment
constexpr std::size_t kExcerpts = 4;
constexpr std::size_t kExcerptLength = 96;
constexpr std::size_t kTargetsPerTask = 256;
constexpr float kLengthPseudocount = 3;  // added to each query's length, so that a scrap cannot score high
constexpr float kAsymmetryCost =
    0.15F;  // of the gap between the two ways, which is wide when a match is luck

constexpr auto kTranspositions = [] {
  std::array<OddsRow, 12> rows{};
  for (int shift = 0; shift < 12; ++shift) {
    for (Code code = 0; code < kCodeCount; ++code)
      rows[shift][code] = static_cast<Code>(code < 24 ? align::transposed(code, shift) : code);
  }
  return rows;
}();

std::vector<Encoding> encode_all(std::span<const Sequence> sequences) {
  std::vector<Encoding> encodings(sequences.size());
  parallel_for(sequences.size(), [&](std::size_t i) { encodings[i] = encode(sequences[i]); });
  return encodings;
}

}  // namespace

/// One way of one pair.
struct PairHmm::Direction {
  std::uint32_t query = 0;
  std::uint32_t target = 0;
  float score = 0;
};

PairHmm::PairHmm(const Membership& membership)
    : alphabet_(membership.sequences.front().alphabet),
      encodings_(encode_all(membership.sequences)),
      background_(alphabet_, encodings_, membership),
      emissions_(alphabet_, background_),
      progressions_(encodings_.size()) {
  parallel_for(encodings_.size(), [&](std::size_t item) { add_progressions(item); });
}

void PairHmm::add_progressions(std::size_t item) {
  if (alphabet_ != Alphabet::tokens) progressions_[item] = progressions_of(encodings_[item]);
}

std::size_t PairHmm::add_decoy(const Sequence& model, Random& random) {
  encodings_.push_back(encode(background_.decoy(model, random)));
  progressions_.emplace_back();
  add_progressions(encodings_.size() - 1);
  return encodings_.size() - 1;
}

std::vector<QuerySymbol> PairHmm::excerpts(std::size_t item) const {
  const std::size_t length = encodings_[item].codes.size();
  const std::size_t count = std::min(length, kExcerpts * kExcerptLength);
  std::vector<QuerySymbol> query(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t skipped = i / kExcerptLength * (length - count) / (kExcerpts - 1);
    query[i] = emissions_.query_symbol(encodings_[item], i + skipped);
  }
  return query;
}

Target PairHmm::target_for(std::size_t query, std::size_t item, int shift) const {
  const auto [shorter, longer] = std::minmax({encodings_[query].codes.size(), encodings_[item].codes.size()});
  const float ratio = std::min(1.0F, static_cast<float>(shorter) / static_cast<float>(longer) / kWholeRatio);
  return {encodings_[item].codes, &kTranspositions[shift], ratio * ratio};
}

int PairHmm::best_shift(std::size_t query, std::size_t item) const {
  return KeyMatcher(progressions_[query]).shifts_of(progressions_[item]).front();
}

void PairHmm::explain(std::span<Direction> directions, KeySearch keys_tried) const {
  const std::size_t item = directions.front().query;
  const std::size_t keys = keys_tried == KeySearch::two_keys && alphabet_ != Alphabet::tokens ? 2 : 1;
  std::vector<std::pair<std::size_t, Direction*>> by_length;
  by_length.reserve(directions.size());
  for (Direction& direction : directions)
    by_length.emplace_back(encodings_[direction.target].codes.size(), &direction);
  std::ranges::sort(by_length, std::greater());

  const KeyMatcher matcher(progressions_[item]);
  std::vector<Target> targets;
  targets.reserve(keys * directions.size());
  for (const auto& [length, direction] : by_length) {
    const auto shifts = matcher.shifts_of(progressions_[direction->target]);
    for (std::size_t k = 0; k < keys; ++k) targets.push_back(target_for(item, direction->target, shifts[k]));
  }
  const std::vector<QuerySymbol> query = excerpts(item);
  const std::vector<float> scores = forward_scores(query, targets, emissions_.channels(), emissions_.moves());
  float weight = kLengthPseudocount;
  for (const QuerySymbol& symbol : query) weight += symbol.weight;
  for (std::size_t k = 0; k < by_length.size(); ++k) {
    by_length[k].second->score = std::ranges::max(std::span(scores).subspan(k * keys, keys)) / weight;
  }
}

/// A fragment cannot explain the whole, so the way in which the shorter is explained counts for more.
float PairHmm::blend(ItemPair pair, float a_by_b, float b_by_a) const {
  const auto a = static_cast<float>(encodings_[pair.a].codes.size());
  const auto b = static_cast<float>(encodings_[pair.b].codes.size());
  return (b * a_by_b + a * b_by_a) / (a + b) - kAsymmetryCost * std::abs(a_by_b - b_by_a);
}

std::vector<float> PairHmm::similarities(std::string_view stage, std::span<const ItemPair> pairs,
                                         KeySearch keys_tried) const {
  // Both ways of all pairs, sorted by query and then by target, so that none is worked out twice.
  std::vector<std::vector<Direction>> by_query(encodings_.size());
  for (const auto [a, b] : pairs) {
    by_query[a].push_back({a, b});
    by_query[b].push_back({b, a});
  }
  parallel_for(by_query.size(), [&](std::size_t query) {
    auto& directions = by_query[query];
    std::ranges::sort(directions, {}, &Direction::target);
    const auto same = [](const Direction& a, const Direction& b) { return a.target == b.target; };
    directions.erase(std::unique(directions.begin(), directions.end(), same), directions.end());
  });
  std::vector<std::span<Direction>> tasks;
  for (auto& directions : by_query) {
    for (std::size_t first = 0; first < directions.size(); first += kTargetsPerTask) {
      tasks.emplace_back(&directions[first], std::min(kTargetsPerTask, directions.size() - first));
    }
  }
  parallel_for(stage, tasks.size(), [&](std::size_t task) { explain(tasks[task], keys_tried); });

  const auto score = [&](std::uint32_t query, std::uint32_t target) {
    return std::ranges::lower_bound(by_query[query], target, {}, &Direction::target)->score;
  };
  std::vector<float> result;
  result.reserve(pairs.size());
  for (const ItemPair pair : pairs)
    result.push_back(blend(pair, score(pair.a, pair.b), score(pair.b, pair.a)));
  return result;
}

std::vector<float> PairHmm::gains(std::size_t item, std::size_t target) const {
  std::vector<QuerySymbol> query(encodings_[item].codes.size());
  for (std::size_t i = 0; i < query.size(); ++i) query[i] = emissions_.query_symbol(encodings_[item], i);
  Moves agile = emissions_.moves();  // so that it is back within a few symbols of where the two agree again
  agile.leave = kAgileLeave;
  agile.enter = kFirstEnter;
  auto gains =
      forward_gains(query, target_for(item, target, best_shift(item, target)), emissions_.channels(), agile);
  gains.pop_back();
  return gains;
}

int PairHmm::key_shift(std::size_t item, std::size_t model) const {
  return align::shortest_shift(best_shift(model, item) + encodings_[model].key - encodings_[item].key);
}

}  // namespace oddnote::detect
