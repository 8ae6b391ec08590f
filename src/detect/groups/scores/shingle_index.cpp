#include "detect/groups/scores/shingle_index.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace oddnote::detect {
namespace {

constexpr int kHashBits = 32 - kShinglePitchBits;
constexpr int kHeaviest = 255;
// A shingle that is in this many scores has half the weight of a unique one, for the versions of one piece
// must not make its own tune look commonplace. In a large collection the number grows.
constexpr double kHalfWeightScores = 10;
constexpr double kHalfWeightShare = 0.001;

constexpr std::uint32_t kIndexedOneIn = 4;  // of the hashes
constexpr std::size_t kReach = 12;          // scores on each side, in a shingle's list, that it votes for
constexpr std::size_t kMostCandidates = 24;
constexpr float kLeastVote = 0.012F;     // as a cosine
constexpr std::size_t kTallyTasks = 64;  // each holds a tally as long as the collection

std::uint32_t hash_of(Shingle shingle) { return shingle >> kShinglePitchBits; }
int pitch_of(Shingle shingle) { return static_cast<int>(shingle & ((1U << kShinglePitchBits) - 1)); }

// Whether a shingle is the first of its score with its hash. Others are the same run in another key.
bool is_first(std::span<const Shingle> shingles, std::size_t i) {
  return i == 0 || hash_of(shingles[i]) != hash_of(shingles[i - 1]);
}

// In how many scores each hash occurs. Neighbouring hashes share a counter, which is mostly theirs alone.
class DocumentCounts {
 public:
  explicit DocumentCounts(std::span<const std::span<const Shingle>> scores) {
    std::size_t total = 0;
    for (const auto shingles : scores) total += shingles.size();
    shift_ = kHashBits - std::min<int>(kHashBits, std::bit_width(total));
    counts_.resize(std::size_t{1} << (kHashBits - shift_));
    for (const auto shingles : scores) {
      for (std::size_t i = 0; i < shingles.size(); ++i) {
        std::uint16_t& count = counts_[hash_of(shingles[i]) >> shift_];
        count += is_first(shingles, i) && count < UINT16_MAX ? 1 : 0;
      }
    }
  }

  std::uint16_t of(Shingle shingle) const { return counts_[hash_of(shingle) >> shift_]; }

 private:
  int shift_ = 0;
  std::vector<std::uint16_t> counts_;
};

// The scores that hold each of a sample of the hashes, as one sorted list of (hash, score).
class Postings {
 public:
  explicit Postings(std::span<const std::span<const Shingle>> scores) {
    std::size_t total = 0;
    for (const auto shingles : scores) total += shingles.size();
    shift_ = kHashBits - std::clamp<int>(std::bit_width(total) - 5, 0, kHashBits);
    starts_.resize((std::size_t{1} << (kHashBits - shift_)) + 1);
    const auto for_each = [&](const auto& sink) {
      for (std::uint64_t item = 0; item < scores.size(); ++item) {
        for (std::size_t i = 0; i < scores[item].size(); ++i) {
          if (holds(scores[item], i)) sink(hash_of(scores[item][i]), item);
        }
      }
    };
    for_each([&](std::uint32_t hash, std::uint64_t /*item*/) { ++starts_[hash >> shift_]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(starts_.back());
    for_each([&](std::uint64_t hash, std::uint64_t item) {
      entries_[--starts_[hash >> shift_]] = hash << 32 | item;
    });
    parallel_for(kTallyTasks, [&](std::size_t task) {
      const std::size_t buckets = starts_.size() - 1;
      for (std::size_t b = task * buckets / kTallyTasks; b < (task + 1) * buckets / kTallyTasks; ++b)
        std::sort(entries_.begin() + starts_[b], entries_.begin() + starts_[b + 1]);
    });
  }

  static bool holds(std::span<const Shingle> shingles, std::size_t i) {
    return hash_of(shingles[i]) % kIndexedOneIn == 0 && is_first(shingles, i);
  }

  /// Calls `sink` with the scores beside `item` in the list of a hash that it holds.
  template <class Sink>
  void for_each_neighbour(std::uint64_t hash, std::uint64_t item, const Sink& sink) const {
    const auto first = entries_.begin() + starts_[hash >> shift_];
    const auto end = entries_.begin() + starts_[(hash >> shift_) + 1];
    const auto own = std::lower_bound(first, end, hash << 32 | item);
    for (auto other = own + 1;
         other != end && *other >> 32 == hash && std::cmp_less_equal(other - own, kReach); ++other)
      sink(static_cast<std::uint32_t>(*other));
    for (auto other = own; other != first && other[-1] >> 32 == hash && std::cmp_less(own - other, kReach);
         --other)
      sink(static_cast<std::uint32_t>(other[-1]));
  }

 private:
  int shift_ = 0;
  std::vector<std::ptrdiff_t> starts_;
  std::vector<std::uint64_t> entries_;
};

}  // namespace

ShingleIndex::ShingleIndex(std::span<const ScoreSketch* const> sketches)
    : weights_(sketches.size()), totals_(sketches.size()) {
  for (const ScoreSketch* sketch : sketches)
    shingles_.push_back(sketch == nullptr ? std::span<const Shingle>() : sketch->shingles);
  const DocumentCounts counts(shingles_);
  const auto half = static_cast<float>(
      std::max(kHalfWeightScores, kHalfWeightShare * static_cast<double>(sketches.size())));
  parallel_for(sketches.size(), [&](std::size_t item) {
    weights_[item].reserve(shingles_[item].size());
    for (const Shingle shingle : shingles_[item]) {
      const float weight = kHeaviest * half / (half + static_cast<float>(counts.of(shingle) - 1));
      totals_[item] += weights_[item].emplace_back(static_cast<std::uint8_t>(std::max(weight, 1.0F)));
    }
  });
}

ShingleOverlap ShingleIndex::overlap(ItemPair pair) const {
  const std::span<const Shingle> a = shingles_[pair.a];
  const std::span<const Shingle> b = shingles_[pair.b];
  std::array<int, 12> weights{};
  std::array<std::size_t, 12> counts{};
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const std::uint32_t hash = hash_of(a[i]);
    const std::uint32_t other = hash_of(b[j]);
    for (std::size_t k = j; hash == other && k < b.size() && hash_of(b[k]) == hash; ++k) {
      const int shift = (pitch_of(b[k]) - pitch_of(a[i]) + 12) % 12;
      weights[shift] += weights_[pair.a][i];
      ++counts[shift];
    }
    i += static_cast<std::size_t>(hash <= other);
    j += static_cast<std::size_t>(hash > other);
  }
  const auto shift = std::ranges::max_element(weights) - weights.begin();
  const auto weight = static_cast<float>(weights[shift]);
  return {static_cast<int>(shift), counts[shift], weight / kHeaviest,
          weight / std::max(totals_[pair.a], 1.0F), weight / std::max(totals_[pair.b], 1.0F)};
}

std::vector<ItemPair> ShingleIndex::candidates(const std::vector<bool>& sought) const {
  const Postings postings(shingles_);
  std::vector<std::vector<ItemPair>> found(kTallyTasks);
  parallel_for("looking for versions", kTallyTasks, [&](std::size_t task) {
    std::vector<std::uint32_t> tally(shingles_.size());
    std::vector<std::pair<float, std::uint32_t>> ranked;
    for (std::size_t item = task; item < shingles_.size(); item += kTallyTasks) {
      if (!sought.empty() && !sought[item]) continue;
      ranked.clear();
      for (std::size_t i = 0; i < shingles_[item].size(); ++i) {
        if (!Postings::holds(shingles_[item], i)) continue;
        postings.for_each_neighbour(hash_of(shingles_[item][i]), item, [&](std::uint32_t other) {
          if (tally[other] == 0) ranked.emplace_back(0, other);
          tally[other] += weights_[item][i];
        });
      }
      for (auto& [vote, other] : ranked)
        vote = static_cast<float>(kIndexedOneIn * std::exchange(tally[other], 0)) /
               std::sqrt(totals_[item] * totals_[other]);
      std::erase_if(ranked, [](const auto& each) { return each.first < kLeastVote; });
      std::ranges::sort(ranked, std::greater());
      ranked.resize(std::min(ranked.size(), kMostCandidates));
      for (const auto& [vote, other] : ranked) found[task].emplace_back(item, other);
    }
  });
  std::vector<ItemPair> pairs;
  for (const auto& each : found) pairs.insert(pairs.end(), each.begin(), each.end());
  return distinct_pairs(std::move(pairs));
}

}  // namespace oddnote::detect
