#include "bindings.hpp"
#include "io/table_writer.hpp"
#include "report/page/page.hpp"
#include "report/tables.hpp"

namespace oddnote::python {
namespace {

template <auto write>
nb::bytes written(const Report& report) {
  std::string bytes;
  {
    const nb::gil_scoped_release release;
    bytes = write(report);
  }
  return nb::bytes(bytes.data(), bytes.size());
}

// The verdicts stay beside the report, where the command line looks for them.
void save(const Report& report, const std::filesystem::path& folder,
          const std::optional<std::filesystem::path>& verdicts) {
  write_report(report, folder);
  if (verdicts) gather_verdicts(folder, *verdicts);
}

std::vector<std::string> export_table(const Report& report, const std::filesystem::path& file,
                                      const std::optional<std::filesystem::path>& verdicts, bool flags,
                                      bool relabel, bool repair_splits, bool exclusions) {
  ExportOptions options{
      .flags = flags, .relabel = relabel, .repair_splits = repair_splits, .exclusions = exclusions};
  if (verdicts) options.verdicts = read_verdicts(*verdicts);
  std::vector<std::string> notes = export_clean(report, file, options).notes;
  for (std::string& note : notes) note = io::escape_bytes(note);
  return notes;
}

nb::list summarize(const std::vector<std::filesystem::path>& files, const Options& options) {
  std::vector<std::string> summaries;
  {
    const nb::gil_scoped_release release;
    summaries = summarize_files(files, options);
  }
  return column(summaries, [](const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); });
}

// Each opinion travels as a report of one item, so that it turns into tables as a scan's does.
std::vector<std::pair<std::string, Report>> check_files(const std::vector<std::filesystem::path>& files,
                                                        const std::string& label, Dataset& against,
                                                        const Options& options) {
  std::vector<std::pair<std::string, Report>> opinions;
  for (Checked& checked : check(files, label, take(against), options))
    opinions.emplace_back(checked.verdict,
                          Report{.items = {checked.item}, .findings = std::move(checked.findings)});
  return opinions;
}

}  // namespace

void bind_scan(nb::module_& module) {
  nb::class_<Report>(module, "Report")
      .def_prop_ro("input", [](const Report& report) { return text(report.input); })
      .def_prop_ro("notes", [](const Report& report) { return texts(report.notes); })
      .def_prop_ro("rows", [](const Report& report) { return column(report.items, &ItemResult::rows); })
      .def("items_csv", &written<report::items_csv>)
      .def("findings_csv", &written<report::findings_csv>)
      .def("page", &written<report::render_page>)
      .def("save", &save, nb::arg(), nb::arg().none(), WithoutGil())
      .def("export", &export_table, nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           WithoutGil());

  module.def(
      "scan", [](Dataset& dataset, const Options& options) { return scan(take(dataset), options); },
      WithoutGil());
  module.def("check", &check_files, WithoutGil());
  module.def("summarize_files", &summarize);
  module.def("unguard", [](const std::string& cell) { return text(io::unguard(cell)); });
}

}  // namespace oddnote::python
