#include <memory>
#include <utility>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "core/parallel.hpp"
#include "index/open.hpp"
#include "oddnote/oddnote.hpp"
#include "report/inputs.hpp"
#include "report/write.hpp"
#include "scan/analysis.hpp"

namespace oddnote::cli {
namespace {

struct ScanCall {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out, verdicts;
  Options options;
};

// Each of the two keeps about one core busy. But a large index goes first, so that its memory is free when
// the report is written.
void save(Report& report, const std::filesystem::path& folder) {
  const auto save_index = [&] {
    if (const auto index = std::exchange(report.index, nullptr)) indexing::save_index(*index, folder);
  };
  if (report.items.size() >= scanning::kManyEntries) save_index();
  parallel_for(2, [&](std::size_t job) { job == 0 ? report::write_files(report, folder) : save_index(); });
}

int run_scan(ScanCall& call) {
  Options& options = call.options;
  scanning::check_options(options);
  require_writable(call.out);
  options.monitor = terminal_monitor();
  Dataset dataset = read_dataset(call.inputs, options);
  if (report::was_read(dataset.source, call.out / "verdicts.csv"))
    throw Error("the input is the file that keeps the report's verdicts; choose another folder");
  if (!call.verdicts.empty()) dataset.source.also_read.push_back(std::filesystem::absolute(call.verdicts));
  for (const auto& path : options.against) {
    if (const auto file = indexing::report_named(path);
        file && report::was_read({*file}, call.out / "report.json"))
      throw Error("--out names the report of a reference; choose another folder");
  }
  report::refuse_report_folder(dataset.source, call.out);
  options.verdicts = gather_verdicts(call.out, call.verdicts);
  print(reading_summary(dataset));

  Report report = scan(std::move(dataset), options);
  run_with(options.threads, options.monitor, [&] { save(report, call.out); });
  print(scan_summary(report, call.out));
  return report.failed ? 1 : 0;
}

}  // namespace

Command scan_command() {
  const auto call = std::make_shared<ScanCall>();
  Command command{
      "scan",
      "Audit a collection and write a report",
      "  oddnote scan clips/ --out report\n"
      "  oddnote scan tunes.tsv --out report --verdicts ~/Downloads/verdicts.csv\n"
      "  oddnote scan train.txt test.txt --out report --fail-on leak,damage\n"
      "  oddnote scan corpus/ --against benchmark/ --out report",
      {{"INPUT", "", "Folders, archives, manifests, or tables of sequences or features", &call->inputs, true},
       {"--out", "DIR", "The folder for the report (required)", &call->out, true},
       {"--verdicts", "FILE", "Decisions from the review page; they are kept in DIR from then on",
        &call->verdicts}},
      [call] { return run_scan(*call); }};
  command.add_scan_options(call->options);
  command.add_rule_options(call->options);
  command.add_judging_options(call->options);
  command.add_reading_options(call->options);
  return command;
}

}  // namespace oddnote::cli
