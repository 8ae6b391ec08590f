// Gotoh's recurrence one cell at a time, and the traceback.
#include <algorithm>
#include <limits>

#include "align/pairwise.hpp"

namespace oddnote::align {
namespace {

constexpr int kUnreachable = std::numeric_limits<int>::min() / 2;
constexpr std::size_t kStripCells = std::size_t{1} << 22;  // moves held at once, a byte each

// A cell's move: where its best score comes from, and whether each kind of gap that ends there goes on.
constexpr std::uint8_t kFromStart = 0;
constexpr std::uint8_t kFromDiagonal = 1;
constexpr std::uint8_t kFromAbove = 2;
constexpr std::uint8_t kFromLeft = 3;
constexpr std::uint8_t kSourceMask = 3;
constexpr std::uint8_t kAboveGoesOn = 4;
constexpr std::uint8_t kLeftGoesOn = 8;

/// A row of the dynamic programme, and the cell in which the best alignment so far ends.
struct GotohRow {
  std::size_t index = 0;
  std::vector<int> best;
  std::vector<int> above;  ///< the best score that ends with a query symbol against a gap
  int score = 0;
  std::size_t end_row = 0;
  std::size_t end_column = 0;

  GotohRow(std::size_t width, const Scoring& scoring) : best(width + 1), above(width + 1, kUnreachable) {
    if (scoring.mode == Mode::local) return;
    for (std::size_t j = 0; j <= width; ++j) best[j] = -scoring.gap(j);
    end_at(width);
  }

  void end_at(std::size_t column) {
    score = best[column];
    end_row = index;
    end_column = column;
  }

  /// Takes in the next query symbol, and writes a move for each target symbol.
  void advance(Symbol symbol, Symbols target, const Scoring& scoring, std::uint8_t* moves) {
    const bool local = scoring.mode == Mode::local;
    int diagonal = best[0];
    int left = kUnreachable;
    ++index;
    best[0] = local ? 0 : -scoring.gap(index);
    for (std::size_t j = 1; j <= target.size(); ++j) {
      const int above_opened = best[j] - scoring.gap_open;
      const int left_opened = best[j - 1] - scoring.gap_open;
      above[j] = std::max(above[j] - scoring.gap_extend, above_opened);
      left = std::max(left - scoring.gap_extend, left_opened);
      const int paired = diagonal + scoring.pair(symbol, target[j - 1]);
      diagonal = best[j];
      best[j] = std::max({paired, above[j], left, local ? 0 : kUnreachable});

      std::uint8_t source = best[j] == above[j] ? kFromAbove : kFromLeft;
      if (best[j] == paired) source = kFromDiagonal;
      if (local && best[j] == 0) source = kFromStart;
      moves[j - 1] =
          source | (above[j] > above_opened ? kAboveGoesOn : 0) | (left > left_opened ? kLeftGoesOn : 0);
      if (local && best[j] > score) end_at(j);
    }
    if (!local) end_at(target.size());
  }
};

/// The moves of all cells. It holds one strip of rows, and makes an earlier one again from its first row.
class MoveTable {
 public:
  MoveTable(Symbols query, Symbols target, const Scoring& scoring)
      : query_(query),
        target_(target),
        scoring_(scoring),
        height_(std::max<std::size_t>(1, kStripCells / (target.size() + 1))),
        moves_(std::min(height_, query.size()) * target.size()),
        last_(target.size(), scoring) {
    while (last_.index < query.size()) {
      starts_.push_back(last_);
      fill_strip(last_);
    }
  }

  const GotohRow& last() const { return last_; }

  /// Rows and columns count from 1.
  std::uint8_t at(std::size_t row, std::size_t column) {
    if ((row - 1) / height_ != held_) {
      GotohRow start = starts_[(row - 1) / height_];
      fill_strip(start);
    }
    return moves_[(row - 1) % height_ * target_.size() + column - 1];
  }

 private:
  void fill_strip(GotohRow& row) {
    held_ = row.index / height_;
    for (std::size_t k = 0; k < height_ && row.index < query_.size(); ++k) {
      row.advance(query_[row.index], target_, scoring_, moves_.data() + k * target_.size());
    }
  }

  Symbols query_;
  Symbols target_;
  const Scoring& scoring_;
  std::size_t height_;
  std::vector<std::uint8_t> moves_;
  GotohRow last_;
  std::vector<GotohRow> starts_;
  std::size_t held_ = 0;
};

}  // namespace

int score_pair(Symbols query, Symbols target, const Scoring& scoring) {
  GotohRow row(target.size(), scoring);
  std::vector<std::uint8_t> moves(target.size());
  for (const Symbol symbol : query) row.advance(symbol, target, scoring, moves.data());
  return row.score;
}

PairAlignment align_pair(Symbols query, Symbols target, const Scoring& scoring) {
  MoveTable table(query, target, scoring);
  PairAlignment alignment{.score = table.last().score};
  auto i = static_cast<int>(table.last().end_row);
  auto j = static_cast<int>(table.last().end_column);
  std::uint8_t source = kFromStart;
  bool in_gap = false;
  while (i > 0 && j > 0) {
    const std::uint8_t move = table.at(i, j);
    if (!in_gap) source = move & kSourceMask;
    if (source == kFromStart) break;
    in_gap = source != kFromDiagonal && (move & (source == kFromAbove ? kAboveGoesOn : kLeftGoesOn)) != 0;
    alignment.columns.push_back(
        {source == kFromLeft ? kNoPosition : --i, source == kFromAbove ? kNoPosition : --j});
  }
  if (scoring.mode == Mode::global) {
    while (i > 0) alignment.columns.push_back({--i, kNoPosition});
    while (j > 0) alignment.columns.push_back({kNoPosition, --j});
  }
  std::ranges::reverse(alignment.columns);
  return alignment;
}

}  // namespace oddnote::align
