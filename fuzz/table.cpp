#include "io/table.hpp"

#include "checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return oddnote::fuzz::run(data, size, [](std::string_view bytes) {
    const oddnote::io::Table table{std::string(bytes)};
    constexpr std::string_view kNames[] = {"label", "path"};
    for (const std::size_t column : table.columns_named(kNames))
      oddnote::fuzz::require(column < table.header().size());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      oddnote::fuzz::require(table.cell(row, table.width(row)).empty());
      for (std::size_t column = 0; column < table.width(row); ++column) table.number(row, column);
    }
  });
}
