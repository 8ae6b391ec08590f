#include "align/multiple/profile_path.hpp"

#include <algorithm>
#include <cstdint>

namespace oddnote::align {
namespace {

constexpr float kNoPath = -1e30F;

// How a cell was reached. "Down" is a gap in the second profile, and "across" a gap in the first.
constexpr int kFromDown = 1;
constexpr int kFromAcross = 2;
constexpr int kDownGoesOn = 4;
constexpr int kAcrossGoesOn = 8;

// The gap costs of one profile. Index k stands for its k-th column, counted from 1, or the place after it.
struct GapCosts {
  GapCosts(const Profile& profile, const ProfileScoring& scoring)
      : open(profile.width() + 1), close(open), extend(open), before(open), after(open) {
    for (std::size_t k = 0; k < profile.width(); ++k) {
      open[k + 1] = scoring.gap / 2 * (1 - profile.gap_starts[k]);
      close[k + 1] = scoring.gap / 2 * (1 - profile.gap_ends[k]);
      extend[k + 1] = scoring.gap_column * profile.filled[k];
      before[k + 1] = after[k] = profile.filled[k];
    }
    before.front() = after.back() = 1;
    if (scoring.free_ends) before.front() = after.front() = before.back() = after.back() = 0;
  }

  std::vector<float> open, close, extend;  // of setting this column against a gap
  std::vector<float> before, after;        // shares of rows that a gap put in this place opens and closes in
};

class PathTable {
 public:
  PathTable(const Profile& first, const Profile& second, const ProfileScoring& scoring,
            std::span<const Cell> anchors)
      : first_(first),
        second_(second),
        mismatch_(scoring.mismatch),
        first_costs_(first, scoring),
        second_costs_(second, scoring),
        reaches_(corridor({first.width(), second.width()}, anchors)),
        above_(second.width() + 2, kNoPath),
        best_(above_),
        down_(above_),
        cell_(above_.size()),
        moves_in_row_(above_.size()) {
    std::size_t cells = 0;
    for (const Reach& reach : reaches_) {
      row_starts_.push_back(cells);
      cells += reach.last - reach.first + 1;
    }
    moves_.resize(cells);
    above_[0] = 0;
    for (std::size_t row = 0; row < reaches_.size(); ++row) {
      if (row > 0) score_columns(row);
      come_from_above(row);
      come_from_left(row);
      std::swap(above_, best_);
    }
  }

  std::vector<Step> trace() const {
    std::vector<Step> path;
    std::size_t row = first_.width();
    std::size_t column = second_.width();
    const auto has = [&](int move) {
      return (moves_[row_starts_[row] + column - reaches_[row].first] & move) != 0;
    };
    while (row > 0 || column > 0) {
      for (bool across = has(kFromAcross); across; --column) {
        across = has(kAcrossGoesOn);
        path.push_back(Step::second);
      }
      if (has(kFromDown)) {
        for (bool down = true; down; --row) {
          down = has(kDownGoesOn);
          path.push_back(Step::first);
        }
      } else if (row > 0) {
        path.push_back(Step::both);
        --row;
        --column;
      }
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  // Fills cell_ with the score of the first profile's column against each of the second's.
  void score_columns(std::size_t row) {
    const std::size_t start = std::max<std::size_t>(reaches_[row].first, 1) - 1;
    const std::size_t end = reaches_[row].last;
    const float all_different = mismatch_ * first_.filled[row - 1];
    for (std::size_t k = start; k < end; ++k) cell_[k + 1] = all_different * second_.filled[k];
    for (const Profile::Entry& own : first_.in_column(row - 1)) {
      const float gain = (1 - mismatch_) * own.share;
      const auto others = second_.of_code(own.code);
      auto other = others.begin();
      if (start > 0) other = std::ranges::lower_bound(others, start, {}, &Profile::Entry::column);
      for (; other != others.end() && other->column < end; ++other)
        cell_[other->column + 1] += gain * other->share;
    }
  }

  // Turns cell_ into the best score that ends in a diagonal or downward step. No cell waits for its
  // neighbour, so the compiler vectorises this loop.
  void come_from_above(std::size_t row) {
    const auto [first, last] = reaches_[row];
    const float open = first_costs_.open[row];
    const float close = first_costs_.close[row];
    const float extend = first_costs_.extend[row];
    const float* __restrict above = above_.data();
    const float* __restrict before = second_costs_.before.data();
    const float* __restrict after = second_costs_.after.data();
    float* __restrict down = down_.data();
    float* __restrict cell = cell_.data();
    int* __restrict moves = moves_in_row_.data();
    for (std::size_t k = first; k < last + 1; ++k) {
      const float opened = above[k + 1] - open * before[k];
      const float going_on = down[k];
      const float gap = (going_on > opened ? going_on : opened) - extend;
      const float closed = gap - close * after[k];
      const float diagonal = above[k] + cell[k];
      down[k] = gap;
      cell[k] = closed > diagonal ? closed : diagonal;
      moves[k] = kDownGoesOn * int(going_on > opened) + kFromDown * int(closed > diagonal);
    }
  }

  void come_from_left(std::size_t row) {
    const auto [first, last] = reaches_[row];
    const float before = first_costs_.before[row];
    const float after = first_costs_.after[row];
    const float* open = second_costs_.open.data();
    const float* close = second_costs_.close.data();
    const float* extend = second_costs_.extend.data();
    const float* cell = cell_.data();
    const int* earlier_moves = moves_in_row_.data();
    float* best = best_.data();
    std::uint8_t* moves = &moves_[row_starts_[row]];
    float across = kNoPath;
    float left = kNoPath;
    best[first] = kNoPath;
    for (std::size_t k = first; k <= last; ++k) {
      const float opened = left - open[k] * before;
      const bool goes_on = across > opened;
      across = std::max(across, opened) - extend[k];
      const float closed = across - close[k] * after;
      left = cell[k];
      best[k + 1] = std::max(closed, left);
      *moves++ =
          std::uint8_t(earlier_moves[k] + kAcrossGoesOn * int(goes_on) + kFromAcross * int(closed > left));
    }
  }

  const Profile& first_;
  const Profile& second_;
  float mismatch_;
  GapCosts first_costs_, second_costs_;
  std::vector<Reach> reaches_;
  std::vector<float> above_, best_;  // the last row and this one; column k stands at k + 1
  std::vector<float> down_, cell_;
  std::vector<int> moves_in_row_;
  std::vector<std::size_t> row_starts_;
  std::vector<std::uint8_t> moves_;
};

}  // namespace

std::vector<Step> best_path(const Profile& first, const Profile& second, const ProfileScoring& scoring,
                            std::span<const Cell> anchors) {
  return PathTable(first, second, scoring, anchors).trace();
}

}  // namespace oddnote::align
