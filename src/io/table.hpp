#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote::io {

/// A delimited text table as people save it: any of tab, comma, semicolon and bar, any encoding of
/// `decode_text`, with or without a title line and blank rows.
class Table {
 public:
  static constexpr std::uint64_t kMaxBytes = (std::uint64_t{1} << 31) - 1;

  /// Throws `Error` when there is no header or a quote is never closed.
  explicit Table(std::string bytes);
  /// As above, with the path in every message.
  static Table read(const std::filesystem::path& path);

  char delimiter() const { return delimiter_; }
  const std::vector<std::string>& header() const { return header_; }
  std::size_t rows() const { return rows_.size() - 1; }

  /// The cells that a row really has, which may be more or fewer than the header's.
  std::size_t width(std::size_t row) const { return rows_[row + 1] - rows_[row]; }
  /// Empty past the end of a short row.
  std::string_view cell(std::size_t row, std::size_t column) const;
  /// The cell as a number, with a decimal point or a decimal comma.
  std::optional<double> number(std::size_t row, std::size_t column) const;

  /// The columns whose header is one of `names`, apart from case, blanks and punctuation.
  std::vector<std::size_t> columns_named(std::span<const std::string_view> names) const;

 private:
  Table() = default;
  bool split(std::string_view text, char delimiter, bool padded);
  std::size_t filled_cells(std::size_t row) const;
  std::size_t header_row() const;
  static char guess_delimiter(std::string_view text);
  static bool is_padded(std::string_view text, char delimiter);

  char delimiter_ = ',';
  std::vector<std::string> header_;
  std::string text_;                        // every cell, end to end
  std::vector<std::uint32_t> cells_ = {0};  // where each starts in text_
  std::vector<std::uint32_t> rows_ = {0};   // each row's first cell
};

}  // namespace oddnote::io
