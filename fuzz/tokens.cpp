// The sequence column of a table, one cell a line.
#include "notation/tokens.hpp"

#include "checks.hpp"
#include "io/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return oddnote::fuzz::run(data, size, [](std::string_view bytes) {
    const auto cells = oddnote::io::split_lines(bytes);
    const auto column = oddnote::notation::read_token_column(cells);
    oddnote::fuzz::require(column.rows.size() == cells.size());
    for (const auto& row : column.rows) oddnote::fuzz::check(row.sequence, column.vocabulary.size());
  });
}
