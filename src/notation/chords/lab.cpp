#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "notation/chords/timed.hpp"
#include "notation/cursor.hpp"
#include "notation/limits.hpp"
#include "notation/readers.hpp"
#include "oddnote/error.hpp"

namespace oddnote::notation {
namespace {

// Takes a number and the separator after it. Where commas do not separate, they are decimal commas.
std::optional<double> take_time(Cursor& text, std::string_view separators) {
  Cursor ahead = text;
  ahead.eat("\"");
  std::string field(ahead.take(ahead.rest().find_first_of(separators)));
  std::ranges::replace(field, ',', '.');
  if (const std::size_t first = field.find('.'); first != field.rfind('.')) field.erase(first, 1);  // 1,200.5
  const auto time = io::parse_number(field);
  ahead.take_all(separators);
  if (time) text = ahead;
  return time;
}

}  // namespace

std::optional<TimedLabel> parse_lab_line(std::string_view line) {
  const std::size_t gap = line.find_first_of(" \t;");
  const bool commas = gap == std::string_view::npos || (gap > 0 && line[gap - 1] == ',');
  const std::string_view separators = commas ? ", \t\"" : "; \t\"";
  Cursor text(line);
  const auto start = take_time(text, separators);
  if (!start) return std::nullopt;
  const auto end = take_time(text, separators);
  std::string_view label = text.take(text.rest().find_first_of("; \t\""));
  while (label.ends_with(',')) label.remove_suffix(1);
  return label.empty() ? std::nullopt : std::optional(TimedLabel{*start, end, label});
}

std::vector<Piece> read_lab(std::string_view text, const ReadOptions& /*options*/) {
  std::vector<TimedLabel> labels;
  Remarks remarks;
  std::size_t number = 0;
  for (std::string_view line : io::split_lines(text)) {
    ++number;
    line = io::trim(line);
    if (line.empty() || line.starts_with('#')) continue;
    if (const auto label = parse_lab_line(line)) {
      labels.push_back(*label);
      check_limit(labels.size(), kMaxEvents, "chords");
    } else {
      remarks.add("lines that are not \"start end chord\" were skipped", line, number);
    }
  }
  if (const auto skipped = remarks.lines(); labels.empty() && !skipped.empty()) throw Error(skipped.front());
  return {timed_chords(std::move(labels), std::move(remarks))};
}

}  // namespace oddnote::notation
