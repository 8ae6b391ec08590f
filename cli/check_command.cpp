#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "core/wording.hpp"
#include "io/text.hpp"
#include "oddnote/oddnote.hpp"
#include "report/stored.hpp"
#include "review/rescan.hpp"
#include "scan/analysis.hpp"

namespace oddnote::cli {
namespace {

struct CheckCall {
  std::vector<std::filesystem::path> files;
  std::string label;
  std::filesystem::path against, verdicts;
  bool json = false;
  Options options;
};

std::string checked_text(const Checked& result) {
  const ItemResult& item = result.item;
  const Colour colour = result.verdict == "ok"         ? Colour::green
                        : result.verdict == "unjudged" ? Colour::yellow
                                                       : Colour::red;
  std::string text = fmt::format("{}: {}\n", io::printable(item.id), painted(result.verdict, colour));
  std::vector<std::string> likeliest;
  for (const auto& [label, probability] : result.likeliest)
    likeliest.push_back(fmt::format("'{}' ({:.0f}%)", label, 100 * probability));
  if (!likeliest.empty()) text += fmt::format("  Likeliest: {}.\n", io::printable(listed(likeliest)));
  if (result.verdict == "ok" && !item.label.empty())
    text += fmt::format("  Nothing speaks against '{}' (score {:.2f}).\n", io::printable(item.label),
                        item.score.value_or(0));
  if (result.verdict == "unjudged") text += fmt::format("  Not judged, as {}.\n", io::printable(item.note));
  for (const Finding& finding : result.findings)
    text += fmt::format("  {}\n", io::printable(io::trim(finding.reason + ' ' + finding.evidence)));
  return text;
}

int run_check(CheckCall& call) {
  scanning::check_options(call.options);
  call.options.monitor = terminal_monitor();
  if (!call.verdicts.empty()) call.options.verdicts = read_verdicts(call.verdicts);
  std::optional<Dataset> collection = review::collection_of_report(call.against, call.options);
  if (!collection) collection = read_dataset(call.against, call.options);
  const std::vector<Checked> results = check(call.files, call.label, std::move(*collection), call.options);
  if (call.json) print(report::checked_json(results));
  for (std::size_t i = 0; i < results.size() && !call.json; ++i) print(checked_text(results[i]));
  const auto fails = [&](const Checked& result) {
    return call.options.fail_on.empty() ? result.verdict != "ok" : result.failed;
  };
  return std::ranges::any_of(results, fails) ? 1 : 0;
}

}  // namespace

Command check_command() {
  const auto call = std::make_shared<CheckCall>();
  Command command{
      "check",
      "Ask whether new files belong under a label; exits with 1 if one may not",
      "  oddnote check upload.mp3 --label jazz --against clips/\n"
      "  oddnote check sheet.txt --label 'Let It Be' --against sheets/ --json",
      {{"FILE", "", "The new audio or notation files", &call->files, true},
       {"--label", "LABEL", "The label that they are offered under; without it, the likeliest are named",
        &call->label},
       {"--against", "INPUT", "The collection, as scan takes it, or its report (required)", &call->against,
        true},
       {"--verdicts", "FILE", "Decisions on the collection's items", &call->verdicts},
       {"--json", "", "Print JSON", &call->json}},
      [call] { return run_check(*call); }};
  command.add_rule_options(call->options);
  command.add_judging_options(call->options);
  command.add_reading_options(call->options);
  return command;
}

}  // namespace oddnote::cli
