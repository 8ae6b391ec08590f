#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/folders.hpp"
#include "cli/terminal.hpp"
#include "io/text.hpp"
#include "oddnote/evaluate.hpp"

namespace oddnote::cli {
namespace {

struct EvaluateCall {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path out;
  EvaluateOptions options;
};

int run_evaluate(EvaluateCall& call) {
  if (!call.out.empty()) require_writable(call.out);
  call.options.scan.monitor = terminal_monitor();
  const Evaluation evaluation = evaluate(call.inputs, call.options);
  std::string text = evaluation_markdown(evaluation);
  if (!call.out.empty()) {
    write_evaluation(evaluation, call.out);
    text += fmt::format("\nTables and plots: {}\n", io::printable((call.out / "evaluation.md").string()));
  }
  print(text);
  return 0;
}

}  // namespace

Command evaluate_command() {
  const auto call = std::make_shared<EvaluateCall>();
  Command command{
      "evaluate",
      "Plant faults in a collection and measure how well each method finds them",
      "  oddnote evaluate clips/\n"
      "  oddnote evaluate features.csv --truth known-faults.csv --out evaluation\n"
      "  oddnote evaluate tunes.tsv covers.tsv --out evaluation",
      {{"INPUT", "", "Labelled collections, in any form that scan takes", &call->inputs, true},
       {"--out", "DIR", "Also write the tables as CSV and Markdown, and the plots as SVG", &call->out},
       {"--truth", "FILE", "A table of known faults: id, and optionally fault", &call->options.truth},
       {"--runs", "N", "How often faults are planted anew (default: each experiment's own)",
        &call->options.runs}},
      [call] { return run_evaluate(*call); }};
  command.add_judging_options(call->options.scan);
  command.add_reading_options(call->options.scan);
  return command;
}

}  // namespace oddnote::cli
