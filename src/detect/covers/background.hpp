// What unrelated recordings score with each other.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "detect/covers/alignment.hpp"

namespace oddnote::detect {

struct CoverPair {
  std::size_t a = 0;  ///< less than `b`
  std::size_t b = 0;
  CoverAlignment alignment;
  double closeness = 0;  ///< deviations by which its score beats what `a` and `b` reach with strangers
};

/// The logarithm of a stranger's score is a level for the collection, plus a term for each recording.
class CoverBackground {
 public:
  CoverBackground() = default;
  /// `panel` holds pairs drawn by chance, and may hold some covers. If it is small, or mostly covers,
  /// recordings played backwards stand in for strangers. `order` is the shuffle from which it was drawn.
  CoverBackground(std::span<const Matrix> features, std::span<const std::size_t> order,
                  std::span<const CoverPair> panel);

  /// A recording built on stock progressions has a few strangers that come far closer than the rest. This
  /// discounts each by its runners-up among `pairs`, which are the likeliest that were found.
  void discount_hubs(std::span<const CoverPair> pairs);

  double closeness(const CoverPair& pair) const;

 private:
  double expected(std::size_t a, std::size_t b) const;
  double excess(const CoverPair& pair) const;
  void fit(std::span<const CoverPair> strangers);

  double level_ = 0;
  double deviation_ = 1;
  std::vector<double> terms_;
  std::vector<double> discounts_;
};

/// How many neighbours in the shuffle each recording meets, on either side, to learn its term.
inline constexpr std::size_t kCoverPanelReach = 12;

/// Each of `order` with the next `reach` after it, round the end. No pair comes twice.
std::vector<CoverPair> ring_pairs(std::span<const std::size_t> order, std::size_t reach);

/// The density of a stranger's closeness.
double stranger_density(double closeness);

/// Beyond this closeness, strangers are pairs that follow one stock progression, and thin out only slowly.
inline constexpr double kStockTailStart = 4.8;
/// The chance that a stranger passes a closeness in that tail.
double stock_tail_chance(double closeness);

}  // namespace oddnote::detect
