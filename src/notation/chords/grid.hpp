#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "notation/chords/sheet_line.hpp"

namespace oddnote::notation {

/// A ChordPro grid: bars of chords, between margins that hold labels and remarks.
class ChordGrid {
 public:
  ChordGrid(Naming naming, bool play_repeats) : naming_(naming), play_repeats_(play_repeats) {}

  /// The chords that a line plays: `%` and `%%` repeat bars, as do repeat signs if those are played.
  /// Throws `Error` past the limit on chords.
  SheetLine read_line(std::string_view text);

 private:
  void read_cell(std::string_view word, SheetLine& line);
  void read_bar_line(std::string_view sign);
  void play_again(std::size_t begin, std::size_t end);

  Naming naming_;
  bool play_repeats_;
  std::vector<SheetChord> played_;
  std::vector<std::size_t> bars_ = {0};  // where each starts in `played_`; the last is open
  bool bar_has_cells_ = false;
  bool blank_bar_follows_ = false;  // `%%` has played it already
  std::size_t repeat_from_ = 0;
  std::optional<std::size_t> first_ending_;
};

}  // namespace oddnote::notation
