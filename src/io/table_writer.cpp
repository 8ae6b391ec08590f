#include "io/table_writer.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace oddnote::io {
namespace {

// Apostrophes in front are skipped, so that guarding can be undone. A sign before a plain name or number,
// as in the video id `-0Gj8-vB1q4`, can call nothing and is left alone for the sake of joins.
bool needs_guard(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_not_of("' "), cell.size()));
  if (cell.empty() || parse_number(cell)) return false;
  if (cell[0] == '+' || cell[0] == '-') return cell.find_first_of("()|!=+*&^\"'<>:$@{[", 1) != cell.npos;
  return cell[0] == '=' || cell[0] == '@' || cell[0] == '\t' || cell[0] == '\r';
}

}  // namespace

TableWriter& TableWriter::raw(std::string_view cell) {
  if (in_row_) text_ += delimiter_;
  in_row_ = true;
  // Semicolons and tabs are quoted as well: some spreadsheets split on them whatever the file's delimiter.
  const auto special = [&](char c) {
    return c == delimiter_ || c == '"' || c == ';' || (c >= '\t' && c <= '\r');
  };
  if (std::none_of(cell.begin(), cell.end(), special)) {
    text_ += cell;
    return *this;
  }
  text_ += '"';
  for (const char c : cell) text_.append(c == '"' ? 2 : 1, c);
  text_ += '"';
  return *this;
}

TableWriter& TableWriter::text(std::string_view cell) { return raw(guard(cell)); }

void TableWriter::end_row() {
  text_ += '\n';
  in_row_ = false;
}

void TableWriter::row(std::initializer_list<std::string_view> cells) {
  for (const auto cell : cells) text(cell);
  end_row();
}

std::string guard(std::string_view cell) { return (needs_guard(cell) ? "'" : "") + escape_bytes(cell); }

std::string unguard(std::string_view cell) {
  // Files of format 1 have an apostrophe before numbers such as -1e+5 too.
  const bool guarded = cell.starts_with('\'') &&
                       (needs_guard(cell) || (cell.starts_with("'-") && cell.find("e+") != cell.npos));
  return unescape_bytes(guarded ? cell.substr(1) : cell);
}

}  // namespace oddnote::io
