#include "detect/groups/scores/chroma_alignment.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace oddnote::detect {
namespace {

using Lanes = std::int16_t __attribute__((vector_size(16)));  // a plain loop is not vectorised
constexpr std::size_t kLanes = sizeof(Lanes) / sizeof(std::int16_t);

// Scores count cosines in 256ths. scripts/fit/constants.py searches the three costs.
constexpr int kCosineShift = 4;
constexpr int kEqualFrames = kChromaNorm * kChromaNorm >> kCosineShift;
constexpr auto kChanceCosine = static_cast<std::int16_t>(0.4 * kEqualFrames);
constexpr auto kWarpCost = static_cast<std::int16_t>(0.2 * kEqualFrames);
constexpr auto kEntryCost = static_cast<std::int16_t>(3 * kEqualFrames);

Lanes lanes_at(const std::int16_t* values) {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }

}  // namespace

float explained_share(std::span<const ChromaFrame> query, std::span<const ChromaFrame> target, int shift) {
  if (query.empty() || target.empty()) return 0;
  const std::size_t blocks = (target.size() + kLanes - 1) / kLanes;
  std::vector<std::array<Lanes, 12>> columns(blocks);
  for (std::size_t j = 0; j < target.size(); ++j) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): they are small numbers, not characters
    for (std::size_t c = 0; c < 12; ++c) columns[j / kLanes][c][j % kLanes] = target[j][(c + shift) % 12];
  }
  // A row holds what a path that ends at each target frame falls short of the best path so far, less `rise`.
  // Two cells lead in.
  std::vector<std::int16_t> row(blocks * kLanes + 2, static_cast<std::int16_t>(-kEntryCost));
  std::vector<std::int16_t> next = row;
  std::int16_t rise = 0;
  std::int64_t total = 0;
  for (const ChromaFrame& frame : query) {
    std::array<Lanes, 12> weights;
    for (std::size_t c = 0; c < 12; ++c) weights[c] = Lanes{} + frame[c];
    const Lanes entry = Lanes{} - kEntryCost;
    Lanes best{};
    for (std::size_t b = 0; b < blocks; ++b) {
      Lanes cosine{};
#pragma GCC unroll 12
      for (std::size_t c = 0; c < 12; ++c) cosine += weights[c] * columns[b][c];
      const std::int16_t* before = &row[b * kLanes];
      const Lanes warped = larger(lanes_at(before), lanes_at(before + 2)) - kWarpCost;
      const Lanes here = larger(larger(lanes_at(before + 1), warped) - rise, entry) +
                         (cosine >> kCosineShift) - kChanceCosine;
      std::memcpy(&next[b * kLanes + 2], &here, sizeof here);
      best = larger(best, here);
    }
    rise = 0;
    for (std::size_t lane = 0; lane < kLanes; ++lane) rise = std::max<std::int16_t>(rise, best[lane]);
    total += rise;
    row.swap(next);
  }
  const auto most = static_cast<std::int64_t>(query.size()) * (kEqualFrames - kChanceCosine) - kEntryCost;
  return std::min(1.0F,
                  static_cast<float>(total) / static_cast<float>(std::max<std::int64_t>(most, kEqualFrames)));
}

}  // namespace oddnote::detect
