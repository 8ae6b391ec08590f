// Gotoh's recurrence with one target in each lane.
#include "align/pairwise_simd.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdlib>
#include <limits>
#include <optional>

#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/pairwise_simd.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddnote::align::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kShuffleSymbols = 32;  // what two byte shuffles look up; holds melodies and chords
constexpr std::size_t kLongQuery = 1024;     // long enough for a user to wait on

/// Targets laid out column by column, with the rows of the dynamic programme. `T` holds a score.
template <class T>
class Block {
 public:
  Block(std::span<const Symbols> targets, std::size_t width, const Scoring& scoring)
      : targets_(targets),
        scoring_(scoring),
        cells_(width * kBlockLanes),
        symbols_(cells_),
        storage_(hwy::AllocateAligned<T>((kShuffleSymbols + 3) * cells_ + kBlockLanes)) {
    std::ranges::fill(row(kLive), T{0});
    for (std::size_t lane = 0; lane < targets.size(); ++lane) {
      for (std::size_t j = 0; j < targets[lane].size(); ++j) {
        symbols_[j * kBlockLanes + lane] = targets[lane][j];
        row(kLive)[j * kBlockLanes + lane] = -1;
      }
    }
    if (scoring.alphabet_size != 0 && scoring.alphabet_size <= kShuffleSymbols) {
      bytes_.assign(symbols_.begin(), symbols_.end());
    }
  }

  void score(Symbols query, int* out) {
    for (std::size_t lane = 0; lane < targets_.size(); lane += hn::Lanes(Tag())) {
      if (scoring_.mode == Mode::local) {
        sweep<true>(query, lane, out);
      } else {
        sweep<false>(query, lane, out);
      }
    }
  }

 private:
  using Tag = hn::CappedTag<T, kBlockLanes>;
  // Rows of `storage_` after those of the profile.
  static constexpr std::size_t kLive = kShuffleSymbols;  // all bits set where a target has a symbol
  static constexpr std::size_t kBest = kLive + 1;
  static constexpr std::size_t kDown = kLive + 2;  // the best score that ends in a gap in the target

  std::span<T> row(std::size_t index) { return {storage_.get() + index * cells_, cells_}; }

  /// What `symbol` scores in each cell; 0 past a target's end, which cannot raise a local score.
  const T* profile(Symbol symbol) {
    const std::size_t slot = static_cast<std::size_t>(symbol) % kShuffleSymbols;
    T* out = row(slot).data();
    if (held_[slot] == symbol) return out;
    held_[slot] = symbol;
    if (!bytes_.empty()) {
      shuffle_scores(symbol, out);
    } else if (scoring_.alphabet_size != 0) {
      for (std::size_t c = 0; c < cells_; ++c) out[c] = static_cast<T>(scoring_.pair(symbol, symbols_[c]));
    } else {
      const auto match = static_cast<T>(scoring_.match);
      const auto mismatch = static_cast<T>(scoring_.mismatch);
      for (std::size_t c = 0; c < cells_; ++c) out[c] = symbols_[c] == symbol ? match : mismatch;
    }
    const T* live = row(kLive).data();
    for (std::size_t c = 0; c < cells_; ++c) out[c] &= live[c];
    return out;
  }

  void shuffle_scores(Symbol symbol, T* out) const {
    std::array<std::int8_t, kShuffleSymbols> table{};
    const std::size_t size = scoring_.alphabet_size;
    std::copy_n(&scoring_.substitution[static_cast<std::size_t>(symbol) * size], size, table.begin());
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t c = 0; c < cells_; ++c) out[c] = table[bytes_[c]];
#else
    const Tag d;
    const hn::Rebind<std::int8_t, Tag> narrow;
    const hn::Full128<std::int8_t> half;
    const auto low = hn::LoadU(half, table.data());
    const auto high = hn::LoadU(half, table.data() + 16);
    const auto last_low = hn::Set(narrow, 15);
    for (std::size_t c = 0; c < cells_; c += hn::Lanes(d)) {
      const auto codes = hn::LoadU(narrow, &bytes_[c]);
      const auto index = hn::And(codes, last_low);
      const auto scores = hn::IfThenElse(hn::Gt(codes, last_low), hn::TableLookupBytes(high, index),
                                         hn::TableLookupBytes(low, index));
      hn::Store(hn::PromoteTo(d, scores), d, out + c);
    }
#endif
  }

  template <bool kLocal>
  void sweep(Symbols query, std::size_t first_lane, int* out) {
    const Tag d;
    const std::size_t cells = cells_;
    T* HWY_RESTRICT best = row(kBest).data() + first_lane;
    T* HWY_RESTRICT down = row(kDown).data() + first_lane;
    const auto open = hn::Set(d, static_cast<T>(scoring_.gap_open));
    const auto extend = hn::Set(d, static_cast<T>(scoring_.gap_extend));
    const auto edge = [&](std::size_t length) { return static_cast<T>(kLocal ? 0 : -scoring_.gap(length)); };
    for (std::size_t c = 0; c < cells; c += kBlockLanes) {
      const auto top = hn::Set(d, edge(c / kBlockLanes + 1));
      hn::Store(top, d, best + c);
      hn::Store(hn::Sub(top, open), d, down + c);
    }
    auto peak = hn::Zero(d);
    for (std::size_t i = 0; i < query.size(); ++i) {
      const T* HWY_RESTRICT scores = profile(query[i]) + first_lane;
      auto diagonal = hn::Set(d, edge(i));
      auto across = hn::Sub(hn::Set(d, edge(i + 1)), open);
      for (std::size_t c = 0; c < cells; c += kBlockLanes) {
        const auto gapped = hn::Load(d, down + c);
        auto here = hn::Max(hn::Add(diagonal, hn::Load(d, scores + c)), gapped);
        if constexpr (kLocal) {
          here = hn::Max(here, hn::Zero(d));
          peak = hn::Max(peak, here);
        }
        const auto cell = hn::Max(here, across);
        diagonal = hn::Load(d, best + c);
        hn::Store(cell, d, best + c);
        hn::Store(hn::Max(hn::Sub(gapped, extend), hn::Sub(cell, open)), d, down + c);
        // Opening from `here`, not `cell`, is the same as open >= extend, and shortens the serial chain.
        across = hn::Max(hn::Sub(across, extend), hn::Sub(here, open));
      }
    }
    HWY_ALIGN T peaks[kBlockLanes];
    hn::Store(peak, d, peaks);
    for (std::size_t k = 0; k < hn::Lanes(d) && first_lane + k < targets_.size(); ++k) {
      const std::size_t length = targets_[first_lane + k].size();
      const T corner = length == 0 ? edge(query.size()) : best[(length - 1) * kBlockLanes + k];
      out[first_lane + k] = kLocal ? peaks[k] : corner;
    }
  }

  std::span<const Symbols> targets_;
  const Scoring& scoring_;
  std::size_t cells_;
  std::vector<Symbol> symbols_;
  std::vector<std::int8_t> bytes_;  // `symbols_` again, if byte shuffles can look them up
  hwy::AlignedFreeUniquePtr<T[]> storage_;
  std::array<std::optional<Symbol>, kShuffleSymbols> held_;  // whose scores each row of the profile holds
};

void score_lanes(std::span<const Symbols> queries, std::span<const Symbols> targets, const Scoring& scoring,
                 int* out) {
  std::size_t width = 0;
  for (const Symbols target : targets) width = std::max(width, target.size());
  int largest = std::max(std::abs(scoring.match), std::abs(scoring.mismatch));
  for (const std::int8_t score : scoring.substitution) largest = std::max(largest, std::abs(score));

  std::optional<Block<std::int16_t>> narrow;
  std::optional<Block<std::int32_t>> wide;
  for (const Symbols query : queries) {
    // No score is above a run of best matches, or below one step from the alignment made only of gaps.
    const auto highest = static_cast<std::int64_t>(std::min(query.size(), width)) * largest;
    const auto lowest = std::int64_t{scoring.gap(query.size() + width)} + 3 * scoring.gap_open + largest;
    if (std::max(highest, lowest) <= std::numeric_limits<std::int16_t>::max()) {
      (narrow ? *narrow : narrow.emplace(targets, width, scoring)).score(query, out);
    } else {
      (wide ? *wide : wide.emplace(targets, width, scoring)).score(query, out);
    }
    if (query.size() >= kLongQuery) check_cancelled();
    out += targets.size();
  }
}

}  // namespace oddnote::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddnote::align {

HWY_EXPORT(score_lanes);

std::vector<int> score_block(std::span<const Symbols> queries, std::span<const Symbols> targets,
                             const Scoring& scoring) {
  assert(targets.size() <= kBlockLanes && scoring.gap_open >= scoring.gap_extend && scoring.gap_extend >= 0);
  std::vector<int> scores(queries.size() * targets.size());
  HWY_DYNAMIC_DISPATCH(score_lanes)(queries, targets, scoring, scores.data());
  return scores;
}

}  // namespace oddnote::align
#endif
