#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <set>

#include "cli/command.hpp"
#include "cli/out_folder.hpp"
#include "cli/summary.hpp"
#include "cli/terminal.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "oddnote/oddnote.hpp"

namespace oddnote::cli {
namespace {

struct ScanCall {
  std::filesystem::path input, out, verdicts;
  std::vector<std::string> fail_on;
  Options options;
};

std::set<Kind> failing_kinds(const std::vector<std::string>& names) {
  std::vector<std::string> known;
  known.reserve(kKindCount);
  for (int kind = 0; kind < kKindCount; ++kind) known.emplace_back(kind_name(Kind(kind)));
  std::set<Kind> kinds;
  for (const auto& name : names) {
    for (int kind = 0; name == "any" && Kind(kind) < Kind::version; ++kind) kinds.insert(Kind(kind));
    if (const auto kind = kind_from_name(name)) {
      kinds.insert(*kind);
    } else if (name != "any") {
      throw Error(fmt::format("--fail-on: unknown kind '{}'; the kinds are any, {}", name,
                              listed(known, known.size())));
    }
  }
  return kinds;
}

int run_scan(ScanCall& call) {
  const std::set<Kind> failing = failing_kinds(call.fail_on);
  require_writable(call.out);
  call.options.monitor = terminal_monitor();
  call.options.verdicts = gather_verdicts(call.out, call.verdicts);

  const Report report = scan(read_dataset(call.input, call.options), call.options);
  run_with(call.options.threads, call.options.monitor, [&] { write_report(report, call.out); });
  print(scan_summary(report, call.out));
  return std::ranges::any_of(report.findings,
                             [&](const Finding& finding) { return failing.contains(finding.kind); })
             ? 1
             : 0;
}

}  // namespace

Command scan_command() {
  const auto call = std::make_shared<ScanCall>();
  Command command{
      "scan",
      "Audit a collection and write a report",
      "  oddnote scan clips/ --out report\n"
      "  oddnote scan tunes.tsv --out report --verdicts ~/Downloads/verdicts.csv\n"
      "  oddnote scan manifest.csv --out report --fail-on leak,damage",
      {{"INPUT", "", "A folder, a manifest, or a table of sequences or features", &call->input, true},
       {"--out", "DIR", "The folder for the report (required)", &call->out, true},
       {"--verdicts", "FILE", "Decisions from the review page; they are kept in DIR from then on",
        &call->verdicts},
       {"--fail-on", "KIND", "Exit with 1 on such a finding: damage, leak, mislabel, ..., or any",
        &call->fail_on}},
      [call] { return run_scan(*call); }};
  command.add_judging_options(call->options);
  command.add_reading_options(call->options);
  return command;
}

}  // namespace oddnote::cli
