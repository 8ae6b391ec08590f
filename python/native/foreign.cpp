// Lends the library Python's readers of Parquet and Excel. They are imported when such a file is first met.
#include "io/foreign.hpp"

#include <fmt/format.h>

#include "bindings.hpp"
#include "io/archive.hpp"
#include "io/reading_order.hpp"
#include "io/table.hpp"
#include "io/table_writer.hpp"

namespace oddnote::python {
namespace {

// Whatever a reader raises is a fault of that one file.
template <class Call>
auto call_reader(const char* module, const std::filesystem::path& file, const Call& call) {
  const nb::gil_scoped_acquire gil;
  try {
    return call(nb::module_::import_(module));
  } catch (const nb::python_error& error) {
    throw Error(fmt::format("it cannot be read as {}: {}",
                            io::is_workbook(file) ? "Excel" : "Parquet or Arrow",
                            io::printable(io::trim(nb::repr(error.value()).c_str()))));
  }
}

std::string bytes_of(const nb::object& result) {
  const auto bytes = nb::cast<nb::bytes>(result);
  return {bytes.c_str(), bytes.size()};
}

std::string read_foreign_table(const std::filesystem::path& file) {
  return call_reader(io::is_workbook(file) ? "oddnote._excel" : "oddnote._arrow", file,
                     [&](const nb::module_& reader) { return bytes_of(reader.attr("table")(file)); });
}

std::vector<std::pair<std::string, std::size_t>> list_cells(const std::filesystem::path& file) {
  return call_reader("oddnote._arrow", file, [&](const nb::module_& reader) {
    return nb::cast<std::vector<std::pair<std::string, std::size_t>>>(reader.attr("members")(file));
  });
}

std::string read_cell(const std::filesystem::path& file, std::size_t row) {
  return call_reader("oddnote._arrow", file,
                     [&](const nb::module_& reader) { return bytes_of(reader.attr("cell")(file, row)); });
}

std::string edit_workbook(const std::filesystem::path& file, std::size_t rows, const io::TableEdits& edits) {
  return call_reader("oddnote._workbook_edits", file, [&](const nb::module_& editor) {
    nb::list cells;
    for (const auto& [place, values] : edits.cells)
      cells.append(nb::make_tuple(place.first, place.second, column(values, io::unguard)));
    return bytes_of(editor.attr("edited")(file, rows, column(edits.dropped, std::identity()), cells,
                                          edits.added_column, edits.last_runs_on));
  });
}

}  // namespace

void bind_sources(nb::module_& module) {
  io::set_foreign_reader({read_foreign_table, list_cells, read_cell, edit_workbook});
  module.def("forget_archives", &io::forget_archives, WithoutGil());
  module.def("holds_collection", [](const std::filesystem::path& file) {
    return io::is_archive(file) || io::is_foreign_table(file);
  });
  module.def(
      "by_recording", [](const std::vector<Location>& files) { return io::by_recording(files); },
      WithoutGil());
}

}  // namespace oddnote::python
