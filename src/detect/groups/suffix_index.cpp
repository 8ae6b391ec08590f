#include "detect/groups/suffix_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace oddnote::detect {
namespace {

constexpr int kStepBits = 5;
constexpr int kBucketBits = 3 * kStepBits;  // a passage is sorted among those with the same first three steps
constexpr std::size_t kLeastReach = 8;      // passages on each side that one votes for
constexpr std::size_t kMostReach = 64;
constexpr std::size_t kVoteTasks = 64;  // each holds a tally as long as the collection

struct Passage {
  std::uint64_t steps = 0;  ///< the next twelve, from the top bit down
  std::uint32_t item = 0;
  std::uint32_t position = 0;  ///< in all encodings laid end to end

  bool operator<(const Passage& other) const {
    return std::pair(steps, position) < std::pair(other.steps, other.position);
  }
};

template <class Sink>
void for_each_passage(std::span<const Encoding> encodings, const Sink& sink) {
  std::uint32_t position = 0;
  for (std::uint32_t item = 0; item < encodings.size(); ++item) {
    std::uint64_t steps = 0;
    for (std::size_t i = encodings[item].codes.size(); i-- > 0;) {
      steps = steps >> kStepBits | std::uint64_t{encodings[item].codes[i][kStep] + 1U} << (64 - kStepBits);
      sink(Passage{steps, item, position++});
    }
  }
}

class SuffixIndex {
 public:
  explicit SuffixIndex(std::span<const Encoding> encodings) : firsts_(encodings.size() + 1) {
    for (std::size_t item = 0; item < encodings.size(); ++item)
      firsts_[item + 1] = firsts_[item] + encodings[item].codes.size();
    const auto bucket = [](const Passage& passage) { return passage.steps >> (64 - kBucketBits); };
    std::vector<std::ptrdiff_t> starts((std::size_t{1} << kBucketBits) + 1);
    for_each_passage(encodings, [&](const Passage& passage) { ++starts[bucket(passage)]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    sorted_.resize(firsts_.back());
    for_each_passage(encodings,
                     [&](const Passage& passage) { sorted_[--starts[bucket(passage)]] = passage; });
    parallel_for(starts.size() - 1, [&](std::size_t b) {
      std::sort(sorted_.begin() + starts[b], sorted_.begin() + starts[b + 1]);
    });
    ranks_.resize(sorted_.size());
    for (std::uint32_t rank = 0; rank < sorted_.size(); ++rank) ranks_[sorted_[rank].position] = rank;
  }

  std::size_t length(std::size_t item) const { return firsts_[item + 1] - firsts_[item]; }

  /// Adds the votes of an item's passages to `tally`, and returns the items that got their first.
  std::vector<std::uint32_t> vote(std::size_t item, std::size_t reach, std::span<float> tally) const {
    std::vector<std::uint32_t> named;
    for (const std::size_t rank : std::span(ranks_).subspan(firsts_[item], length(item))) {
      const std::size_t end = std::min(sorted_.size(), rank + reach + 1);
      for (std::size_t other = rank - std::min(rank, reach); other < end; ++other) {
        const std::uint32_t candidate = sorted_[other].item;
        const int shared = std::countl_zero(sorted_[rank].steps ^ sorted_[other].steps) / kStepBits;
        if (shared == 0) continue;
        if (tally[candidate] == 0) named.push_back(candidate);
        tally[candidate] += static_cast<float>(shared);
      }
    }
    return named;
  }

 private:
  std::vector<std::size_t> firsts_;
  std::vector<Passage> sorted_;
  std::vector<std::uint32_t> ranks_;
};

}  // namespace

std::vector<std::vector<std::uint32_t>> passage_neighbours(std::span<const Encoding> encodings,
                                                           const Membership& membership,
                                                           std::span<const std::size_t> counts) {
  const SuffixIndex index(encodings.first(membership.item_count()));
  std::vector<std::vector<std::uint32_t>> neighbours(membership.item_count());
  parallel_for("looking for relatives", kVoteTasks, [&](std::size_t task) {
    std::vector<float> tally(neighbours.size());
    std::vector<std::pair<float, std::uint32_t>> ranked;
    for (std::size_t item = task; item < neighbours.size(); item += kVoteTasks) {
      if (counts[item] == 0) continue;
      ranked.clear();
      for (const std::uint32_t other :
           index.vote(item, std::clamp(counts[item], kLeastReach, kMostReach), tally)) {
        ranked.emplace_back(
            std::exchange(tally[other], 0) / std::sqrt(static_cast<float>(index.length(other))), other);
      }
      std::ranges::make_heap(ranked);
      for (; !ranked.empty() && neighbours[item].size() < counts[item]; ranked.pop_back()) {
        std::ranges::pop_heap(ranked);
        const std::uint32_t other = ranked.back().second;
        if ((membership.claims.empty() || !membership.of_item[other].empty()) &&
            !membership.together(item, other))
          neighbours[item].push_back(other);
      }
    }
  });
  return neighbours;
}

}  // namespace oddnote::detect
