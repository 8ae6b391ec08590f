#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "io/text.hpp"
#include "oddnote/oddnote.hpp"

namespace oddnote::cli {
namespace {

struct ExportCall {
  std::filesystem::path report, out, verdicts;
  ExportOptions options;
};

int run_export(ExportCall& call) {
  const std::filesystem::path file = report_file(call.report);
  const Report report = read_report(file);
  ExportOptions& options = call.options;
  options.also_read = {file, call.verdicts};
  options.verdicts = gather_verdicts(file.parent_path(), call.verdicts);

  if (options.verdicts.empty() && report.verdicts.empty() && !options.flags && !options.relabel &&
      !options.repair_splits) {
    throw Error("there is nothing to act on: give --verdicts FILE, --flags or --repair-splits");
  }
  const ExportSummary summary = export_clean(report, call.out, options);
  for (const auto& note : summary.notes) print_message(note);
  print(export_summary(summary));
  print(fmt::format("The {} is {}\n", options.exclusions ? "list of dropped items" : "cleaned table",
                    io::printable(call.out.native())));
  return 0;
}

}  // namespace

Command export_command() {
  const auto call = std::make_shared<ExportCall>();
  return {
      "export",
      "Write a cleaned manifest, or a list of what to leave out",
      "  oddnote export report --verdicts ~/Downloads/verdicts.csv --out clean.csv\n"
      "  oddnote export report --flags --repair-splits --out clean.csv\n"
      "  oddnote export report --flags --exclusions --out leave-out.csv",
      {{"REPORT", "", "The folder that a scan wrote", &call->report, true},
       {"--out", "FILE", "The table to write, or a folder for several (required)", &call->out, true},
       {"--verdicts", "FILE", "Decisions from the review page, added to those in REPORT", &call->verdicts},
       {"--flags", "", "Where no verdict speaks, drop what is flagged, broken or repeated",
        &call->options.flags},
       {"--relabel", "", "As --flags, but take a suggested label that is likelier than not",
        &call->options.relabel},
       {"--repair-splits", "", "Move items so that no copy, version or group straddles the splits",
        &call->options.repair_splits},
       {"--exclusions", "", "List the dropped rows, with their reasons, instead", &call->options.exclusions}},
      [call] { return run_export(*call); }};
}

}  // namespace oddnote::cli
