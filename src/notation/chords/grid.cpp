#include "notation/chords/grid.hpp"

#include <algorithm>
#include <utility>

#include "io/text.hpp"
#include "notation/cursor.hpp"
#include "notation/limits.hpp"

namespace oddnote::notation {

SheetLine ChordGrid::read_line(std::string_view text) {
  constexpr std::string_view kBarSigns = "|:.>0123456789";
  SheetLine line;
  const std::size_t first = text.find('|');
  if (first == std::string_view::npos) return line;
  const std::string_view after = text.substr(std::min(text.find_first_not_of('|', first), text.size()), 2);
  if (after == "S " || after == "s ") return line;  // strokes of the hand

  const std::size_t before = played_.size();
  for (Cursor rest(text.substr(first - (first > 0 && text[first - 1] == ':' ? 1 : 0)));
       contains(rest.rest(), "|");) {
    std::size_t bar = rest.rest().find('|');
    if (bar > 0 && rest.peek(bar - 1) == ':') --bar;
    for (const std::string_view word : io::split_words(rest.take(bar))) read_cell(word, line);
    read_bar_line(rest.take_all(kBarSigns));
  }
  line.chords.assign(played_.begin() + static_cast<std::ptrdiff_t>(before), played_.end());
  return line;
}

void ChordGrid::read_cell(std::string_view word, SheetLine& line) {
  bar_has_cells_ = true;
  if (word != "%" && word != "%%") {
    if (!add_word_chords(word, naming_, true, played_)) line.unknown.push_back(word);
    return;
  }
  if (bars_.size() <= word.size()) return;
  const std::size_t begin = bars_[bars_.size() - 1 - word.size()];
  const std::size_t middle = bars_[bars_.size() - word.size()];
  const std::size_t end = bars_.back();
  play_again(begin, middle);
  if (word.size() == 1) return;
  bars_.push_back(played_.size());
  play_again(middle, end);
  blank_bar_follows_ = true;
}

void ChordGrid::read_bar_line(std::string_view sign) {
  if (std::exchange(bar_has_cells_, false) &&
      (played_.size() > bars_.back() || !std::exchange(blank_bar_follows_, false)))
    bars_.push_back(played_.size());
  if (sign.starts_with(':') && play_repeats_) {
    play_again(repeat_from_, first_ending_.value_or(played_.size()));
    bars_.back() = played_.size();
  }
  if (contains(sign, ":")) {
    repeat_from_ = played_.size();
    first_ending_.reset();
  }
  if (contains(sign, "1")) first_ending_ = played_.size();
}

void ChordGrid::play_again(std::size_t begin, std::size_t end) {
  check_limit(played_.size() + end - begin, kMaxEvents, "chords");
  for (std::size_t i = begin; i < end; ++i) played_.push_back(played_[i]);
}

}  // namespace oddnote::notation
