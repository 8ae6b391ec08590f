// Lends the library Python's readers of Parquet and Excel. They are imported when such a file is first met.
#include "io/foreign.hpp"

#include <fmt/format.h>

#include "bindings.hpp"
#include "dataset/conventions.hpp"
#include "dataset/splits.hpp"
#include "io/archive.hpp"
#include "io/braces.hpp"
#include "io/compressed.hpp"
#include "io/location.hpp"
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
    if (error.matches(nb::module_::import_("oddnote._core").attr("Error")))
      throw Error(io::printable(nb::str(error.value()).c_str()));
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

std::string read_cell(const std::filesystem::path& file, std::size_t number) {
  return call_reader("oddnote._arrow", file,
                     [&](const nb::module_& reader) { return bytes_of(reader.attr("cell")(file, number)); });
}

std::string edit_workbook(const std::filesystem::path& file, const io::TableEdits& edits) {
  if (edits.last_runs_on)
    throw Error("its labels run on over several cells; export it as CSV, with --out clean.csv");
  return call_reader("oddnote._workbook_edits", file, [&](const nb::module_& editor) {
    return bytes_of(editor.attr("edited")(file, column(edits.dropped, std::identity()), edited_cells(edits),
                                          texts(edits.added_columns)));
  });
}

std::string largest_sheet_text(const std::filesystem::path& file) {
  return call_reader("oddnote._excel", file, [&](const nb::module_& reader) {
    return bytes_of(reader.attr("largest_sheet_text")(file));
  });
}

io::Shards choose_shards(const std::filesystem::path& folder, const std::vector<std::string>& names) {
  return call_reader("oddnote._hub", folder, [&](const nb::module_& hub) {
    using Texts = std::vector<std::string>;
    auto [chosen, notes] = nb::cast<std::pair<Texts, Texts>>(hub.attr("shards")(folder, texts(names)));
    std::ranges::transform(chosen, chosen.begin(), io::unescape_bytes);
    return io::Shards{std::move(chosen), std::move(notes)};
  });
}

io::Configuration choose_configuration(const std::filesystem::path& folder,
                                       const std::vector<std::string>& names) {
  return call_reader("oddnote._hub", folder, [&](const nb::module_& hub) {
    io::Configuration chosen;
    std::tie(chosen.splits, chosen.notes) =
        nb::cast<std::pair<decltype(chosen.splits), decltype(chosen.notes)>>(
            hub.attr("configuration")(folder, texts(names)));
    return chosen;
  });
}

}  // namespace

nb::list edited_cells(const io::TableEdits& edits) {
  nb::list cells;
  for (const auto& [place, values] : edits.cells)
    cells.append(
        nb::make_tuple(place.first, place.second, text(values.empty() ? "" : io::unguard(values[0]))));
  return cells;
}

void bind_sources(nb::module_& module) {
  io::set_foreign_reader({.table = read_foreign_table,
                          .members = list_cells,
                          .cell = read_cell,
                          .edited = edit_workbook,
                          .largest_sheet_text = largest_sheet_text,
                          .shards = choose_shards,
                          .configuration = choose_configuration});
  module.def("sheet_layout", [](const std::vector<std::vector<std::string>>& rows) {
    const io::Layout layout = io::sheet_layout(rows);
    return std::tuple(layout.header, layout.has_header, layout.top);
  });
  module.def("split_in_name", [](const std::string& name) { return dataset::split_in_name(name); });
  namespace conventions = dataset::conventions;
  module.def("names_sound",
             [](const std::string& name) { return dataset::mentions(name, conventions::kSoundWord); });
  module.def("names_bytes",
             [](const std::string& name) { return dataset::mentions(name, conventions::kBytesWord); });
  module.def("names_path",
             [](const std::string& name) { return dataset::is_called(name, conventions::kPathOfSound); });
  module.def("forget_archives", &io::forget_archives, WithoutGil());
  module.def("holds_collection", [](const std::filesystem::path& file) {
    std::error_code ignored;
    const bool is_pattern = file.native().find('{') != std::string::npos &&
                            !std::filesystem::exists(file, ignored) &&
                            io::expand_braces(file.native()).size() > 1;
    return is_pattern || io::is_archive(file) || io::is_foreign_table(file) || io::is_compressed(file) ||
           dataset::is_one_of(io::extension_of(file), {".scp", ".cue"});
  });
  module.def(
      "by_recording",
      [](const std::vector<Location>& files) {
        return io::by_recording(files.size(), [&](std::size_t i) { return files[i]; });
      },
      WithoutGil());
}

}  // namespace oddnote::python
