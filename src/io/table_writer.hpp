#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace oddnote::io {

/// Builds a CSV or TSV text in UTF-8, quoting cells where they need it.
class TableWriter {
 public:
  explicit TableWriter(char delimiter = ',') : delimiter_(delimiter) {}

  /// A cell exactly as given.
  TableWriter& raw(std::string_view cell);
  /// A cell of users' text: what a spreadsheet would run as a formula gets an apostrophe in front, and
  /// bytes that are not UTF-8 are escaped.
  TableWriter& text(std::string_view cell);
  void end_row();
  /// A whole row of `text` cells.
  void row(std::initializer_list<std::string_view> cells);

  const std::string& str() const { return text_; }

 private:
  char delimiter_;
  bool in_row_ = false;
  std::string text_;
};

/// What `TableWriter::text` does to a cell, and its inverse. A number is never guarded.
std::string guard(std::string_view cell);
std::string unguard(std::string_view cell);

}  // namespace oddnote::io
