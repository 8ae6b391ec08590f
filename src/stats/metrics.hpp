// How well scores and flags find the wrong items. `wrong[i]` is the truth; a higher score is more suspect.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace oddnote::stats {

/// The area under the ROC curve; a tie counts half. NaN unless there are both wrong and right items.
double auc(std::span<const double> scores, const std::vector<bool>& wrong);

struct RocPoint {
  double false_rate = 0;  ///< the share of right items at or above a cut
  double true_rate = 0;   ///< the share of wrong items at or above it
};

/// (0, 0), then a point for each distinct score, highest first. Empty where `auc` is NaN.
std::vector<RocPoint> roc_curve(std::span<const double> scores, const std::vector<bool>& wrong);

/// Counts of flags against the truth. A ratio with nothing below the line is 0.
struct Confusion {
  std::size_t caught = 0;        ///< wrong and flagged
  std::size_t false_alarms = 0;  ///< right but flagged
  std::size_t missed = 0;        ///< wrong but not flagged
  std::size_t passed = 0;        ///< right and not flagged

  void add(bool flagged, bool wrong);
  Confusion& operator+=(const Confusion& other);

  double precision() const;
  double recall() const;
  /// Of the wrong items.
  double f1() const;
  /// The mean of the F1 of the wrong items and that of the right ones.
  double macro_f1() const;
};

Confusion confusion(const std::vector<bool>& flagged, const std::vector<bool>& wrong);

}  // namespace oddnote::stats
