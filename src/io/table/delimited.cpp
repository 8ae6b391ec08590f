// Splits delimited text. No CSV library tells where a cell lay, which an export needs to leave the rest
// alone.
#include "io/table/delimited.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

class Splitter {
 public:
  Splitter(std::string_view text, Dialect dialect)
      : text_(text), dialect_(dialect), one_column_(text.find(dialect.delimiter) == text.npos) {}

  Records split(std::size_t most) {
    if (most == SIZE_MAX) {
      const auto ends = [&](char c) { return c == dialect_.delimiter || c == '\n'; };
      records_.cells.reserve(std::ranges::count_if(text_, ends) + 1);
    }
    while (at_ < text_.size() && records_.rows.size() < most) read_row(most != SIZE_MAX);
    return std::move(records_);
  }

 private:
  bool ends_cell(std::size_t at) const {
    return at == text_.size() || text_[at] == dialect_.delimiter || text_[at] == '\n' || text_[at] == '\r';
  }
  bool is_padding(std::size_t at) const { return !ends_cell(at) && (text_[at] == ' ' || text_[at] == '\t'); }
  std::size_t past_padding(std::size_t at) const {
    while (is_padding(at)) ++at;
    return at;
  }

  void read_row(bool sampling) {
    const std::size_t begin = at_;
    bool blank = true;
    for (bool more = true; more; at_ += more ? 1 : 0) {
      read_cell(sampling);
      const TextRange cell = records_.cells.back();
      blank = blank && trim(text_.substr(cell.begin, cell.end - cell.begin)).empty();
      more = at_ < text_.size() && text_[at_] == dialect_.delimiter;
    }
    at_ = std::min(text_.size(), at_ + (text_.substr(at_).starts_with("\r\n") ? 2 : 1));
    if (blank) return records_.cells.resize(records_.first.back());
    records_.rows.push_back({std::uint32_t(begin), std::uint32_t(at_)});
    records_.first.push_back(static_cast<std::uint32_t>(records_.cells.size()));
  }

  // The quote that closes the one at `at_`, or `npos` if that one is part of the text, as in `"Heroes"
  // (live)`.
  std::size_t closing_quote(bool sampling) const {
    std::size_t close = text_.find('"', at_ + 1);
    while (close != text_.npos && text_.substr(close).starts_with("\"\"")) close = text_.find('"', close + 2);
    const bool tabs = dialect_.delimiter == '\t';
    if (close == text_.npos && !tabs && !sampling)
      throw Error(fmt::format("a quote that opens in row {} is never closed", records_.rows.size() + 1));
    if (close == text_.npos || !ends_cell(past_padding(close + 1))) return text_.npos;
    // Most programs that write tabs quote nothing. What has both line ends and tabs in it is rows, not a
    // cell.
    const std::string_view inside = text_.substr(at_, close - at_);
    const bool rows = tabs && inside.find_first_of("\r\n") != inside.npos &&
                      (one_column_ || inside.find('\t') != inside.npos);
    return rows ? text_.npos : close;
  }

  void read_cell(bool sampling) {
    if (dialect_.padded) at_ = past_padding(at_);
    const std::size_t begin = at_;
    const bool quoted = at_ < text_.size() && text_[at_] == '"';
    if (const std::size_t close = quoted ? closing_quote(sampling) : text_.npos; close != text_.npos) {
      at_ = past_padding(close + 1);
      return add_quoted(begin + 1, close);
    }
    while (!ends_cell(at_)) ++at_;
    std::size_t end = at_;
    while (dialect_.padded && end > begin && is_padding(end - 1)) --end;
    if (quoted && dialect_.delimiter != '\t' && end > begin + 1 && text_[end - 1] == '"')
      return add_quoted(begin + 1, end - 1);  // its inner quotes were not doubled
    records_.cells.push_back({std::uint32_t(begin), std::uint32_t(end)});
  }

  void add_quoted(std::size_t begin, std::size_t end) {
    const std::string_view inside = text_.substr(begin, end - begin);
    if (inside.find("\"\"") != inside.npos) {
      std::string& plain = records_.unescaped[static_cast<std::uint32_t>(records_.cells.size())];
      for (std::size_t i = 0; i < inside.size(); i += inside.substr(i).starts_with("\"\"") ? 2 : 1)
        plain += inside[i];
    }
    records_.cells.push_back({std::uint32_t(begin), std::uint32_t(end)});
  }

  std::string_view text_;
  Dialect dialect_;
  bool one_column_;
  std::size_t at_ = 0;
  Records records_;
};

}  // namespace

Records split_records(std::string_view text, Dialect dialect, std::size_t most) {
  return Splitter(text, dialect).split(most);
}

}  // namespace oddnote::io
