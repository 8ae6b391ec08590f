#include "io/table.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/file.hpp"
#include "io/formatted_number.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {
namespace {

constexpr std::size_t kSampleBytes = 1 << 18;
constexpr std::size_t kSampleRows = 50;
constexpr std::size_t kLongestNumber = 64;

}  // namespace

// Splits the text into rows of cells, leaving out blank rows. Returns false if it ends inside quotes.
bool Table::split(std::string_view text, char delimiter, bool padded) {
  delimiter_ = delimiter;
  text_.reserve(text.size());
  const auto end_cell = [](void* bytes, std::size_t size, void* self) {
    auto& table = *static_cast<Table*>(self);
    if (size > 0) table.text_.append(static_cast<const char*>(bytes), size);
    table.cells_.push_back(table.text_.size());
  };
  const auto end_row = [](int, void* self) {
    auto& table = *static_cast<Table*>(self);
    const std::size_t start = table.cells_[table.rows_.back()];
    if (trim(std::string_view(table.text_).substr(start)).empty()) {
      table.text_.resize(start);
      table.cells_.resize(table.rows_.back() + 1);
    } else {
      table.rows_.push_back(table.cells_.size() - 1);
    }
  };
  csv_parser parser{};
  csv_init(&parser, 0);
  csv_set_delim(&parser, delimiter);
  csv_set_blk_size(&parser, 1 << 16);
  if (!padded) csv_set_space_func(&parser, [](unsigned char) { return 0; });  // names keep their blanks
  csv_parse(&parser, text.data(), text.size(), end_cell, end_row, this);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(&parser, end_cell, end_row, this) == 0;
  csv_free(&parser);
  return closed;
}

// The delimiter under which most rows agree on a width above 1. A tie goes to the one less usual inside
// cells, so that decimal commas do not win over semicolons.
char Table::guess_delimiter(std::string_view text) {
  char best = '\t';
  double most = 0;
  for (const char delimiter : {'\t', ';', ',', '|'}) {
    Table sample;
    sample.split(text.substr(0, kSampleBytes), delimiter, true);
    const std::size_t rows = std::min(sample.rows(), kSampleRows);
    std::map<std::size_t, std::size_t> rows_of_width;
    for (std::size_t row = 0; row < rows; ++row) ++rows_of_width[sample.width(row)];
    const std::size_t single = rows_of_width[1];
    for (const auto& [width, count] : rows_of_width) {
      const double share = static_cast<double>(count) / static_cast<double>(rows);
      if (width > 1 && share > most && count >= std::min<std::size_t>(single, 2) && 3 * count >= single) {
        best = delimiter;
        most = share;
      }
    }
  }
  return best;
}

std::size_t Table::filled_cells(std::size_t row) const {
  std::size_t filled = 0;
  for (std::size_t column = 0; column < width(row); ++column)
    filled += trim(cell(row, column)).empty() ? 0 : 1;
  return filled;
}

// Title lines and comments above the header fill one cell, or far fewer than the rows below.
std::size_t Table::header_row() const {
  std::vector<std::size_t> filled;
  for (std::size_t row = 0; row < std::min(rows(), kSampleRows); ++row) filled.push_back(filled_cells(row));
  std::vector<std::size_t> sorted = filled;
  std::sort(sorted.begin(), sorted.end());
  const std::size_t usual = sorted[sorted.size() / 2];
  for (std::size_t row = 0; row < filled.size(); ++row) {
    const bool unnamed_index = width(row) == 2 && cell(row, 0).empty();
    const bool comment = cell(row, 0).starts_with("# ") && filled[row] != usual;
    if (!comment && (2 * filled[row] > usual || unnamed_index)) return row;
  }
  return 0;
}

// Whether the header has blanks around its names, as in "id, label": then they are layout in every row.
bool Table::is_padded(std::string_view text, char delimiter) {
  Table sample;
  sample.split(text.substr(0, kSampleBytes), delimiter, false);
  if (sample.rows() == 0) return false;
  const std::size_t top = sample.header_row();
  for (std::size_t column = 0; column < sample.width(top); ++column) {
    if (trim(sample.cell(top, column)) != sample.cell(top, column)) return true;
  }
  return false;
}

Table::Table(std::string bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error("it is a workbook or an archive; save the table as CSV");
  }
  bytes = decode_text(std::move(bytes));
  if (bytes.find('\0') != std::string::npos)
    throw Error("it holds zero bytes, so it is no text table, or UTF-16 without its byte-order mark");
  const char delimiter = guess_delimiter(bytes);
  if (!split(bytes, delimiter, is_padded(bytes, delimiter))) {
    throw Error(fmt::format("a quote that opens in row {} is never closed", rows() + 1));
  }
  if (rows() == 0) throw Error("the table is empty");
  const std::size_t top = header_row();
  for (std::size_t column = 0; column < width(top); ++column) header_.emplace_back(cell(top, column));
  rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(top) + 1);
}

Table Table::read(const std::filesystem::path& path) {
  try {
    return Table(read_file(path, kMaxBytes));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path.string(), error.what()));
  }
}

std::string_view Table::cell(std::size_t row, std::size_t column) const {
  if (column >= width(row)) return {};
  const std::size_t index = rows_[row] + column;
  return {text_.data() + cells_[index], cells_[index + 1] - cells_[index]};
}

std::optional<double> Table::number(std::size_t row, std::size_t column) const {
  const std::string_view text = cell(row, column);
  if (const auto value = parse_number(text)) return value;
  return text.size() > kLongestNumber ? std::nullopt : parse_formatted_number(text, delimiter_ == ',');
}

std::vector<std::size_t> Table::columns_named(std::span<const std::string_view> names) const {
  std::vector<std::string> keys(names.size());
  std::transform(names.begin(), names.end(), keys.begin(), spelling_key);
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (std::find(keys.begin(), keys.end(), spelling_key(header_[column])) != keys.end())
      columns.push_back(column);
  }
  return columns;
}

}  // namespace oddnote::io
