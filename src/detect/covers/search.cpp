#include "detect/covers/search.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "detect/covers/candidates.hpp"
#include "detect/covers/features.hpp"

namespace oddnote::detect {
namespace {

constexpr std::size_t kCoverCandidates = 16;  // `scripts/fit/covers.py` shows what more of them would find
constexpr float kLeastChange = 0.02F;         // of a frame's features, to count as changing pitch
constexpr double kSimilarityScale = 6;

bool changes_enough(const Matrix& features) {
  double seconds = 0;
  for (std::size_t r = 0; r < features.rows; ++r) {
    if (std::ranges::max(features.row(r)) > kLeastChange) seconds += Chromagram::kFrameSeconds;
  }
  return seconds >= CoverSearch::kFewestSeconds;
}

std::pair<std::size_t, std::size_t> ends_of(const CoverPair& pair) { return {pair.a, pair.b}; }

}  // namespace

CoverSearch::CoverSearch(std::span<const Chromagram* const> chromagrams, std::vector<std::size_t> source,
                         std::uint64_t seed)
    : features_(chromagrams.size()), source_(std::move(source)) {
  begin_stage("Looking for covers");
  parallel_for(size(), [&](std::size_t i) {
    if (chromagrams[i] != nullptr) features_[i] = cover_features(*chromagrams[i]);
    if (!changes_enough(features_[i])) features_[i] = {};
  });
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < size(); ++i) {
    if (comparable(i)) order.push_back(i);
  }
  Random(seed).shuffle(order);
  std::vector<CoverPair> panel = ring_pairs(order, kCoverPanelReach);
  std::erase_if(panel, [&](const CoverPair& pair) { return source_[pair.a] == source_[pair.b]; });

  pairs_ = panel;
  if (order.size() > 2 * kCoverPanelReach + 1) {  // else the panel holds every pair
    const auto candidates = cover_candidates(features_, source_, kCoverCandidates);
    for (const std::size_t i : order) {
      for (const std::size_t j : candidates[i]) pairs_.push_back({std::min(i, j), std::max(i, j)});
    }
  }
  std::ranges::sort(pairs_, {}, ends_of);
  const auto same = [&](const auto& x, const auto& y) { return ends_of(x) == ends_of(y); };
  pairs_.erase(std::unique(pairs_.begin(), pairs_.end(), same), pairs_.end());
  parallel_for("Aligning recordings", pairs_.size(), [&](std::size_t p) {
    pairs_[p].alignment = align_covers(features_[pairs_[p].a], features_[pairs_[p].b]);
  });

  for (CoverPair& pair : panel) pair = compare(pair.a, pair.b);
  background_ = CoverBackground(features_, order, panel);
  background_.discount_hubs(pairs_);
  for (CoverPair& pair : pairs_) pair.closeness = background_.closeness(pair);
}

CoverPair CoverSearch::compare(std::size_t a, std::size_t b) const {
  const std::pair<std::size_t, std::size_t> ends = std::minmax(a, b);
  const auto found = std::ranges::lower_bound(pairs_, ends, {}, ends_of);
  if (found != pairs_.end() && ends_of(*found) == ends) return *found;
  {
    const std::lock_guard lock(mutex_);
    if (const auto later = later_pairs_.find(ends); later != later_pairs_.end()) return later->second;
  }
  CoverPair pair{ends.first, ends.second, align_covers(features_[ends.first], features_[ends.second])};
  pair.closeness = background_.closeness(pair);
  const std::lock_guard lock(mutex_);
  return later_pairs_[ends] = pair;
}

double cover_similarity(double closeness) {
  return 1 - std::exp(-std::max(0.0, closeness) / kSimilarityScale);
}

}  // namespace oddnote::detect
