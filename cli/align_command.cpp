#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "cli/alignment_view.hpp"
#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "oddnote/oddnote.hpp"

namespace oddnote::cli {
namespace {

constexpr int kNarrowestView = 40;
constexpr int kViewWidthInFiles = 100;

struct AlignCall {
  std::filesystem::path input;
  AlignOptions options;
  std::string label;
  std::optional<int> width;
  bool fasta = false;
  bool consensus = true;
};

int terminal_width() {
  winsize size{};
  const bool known = ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? std::max<int>(size.ws_col, kNarrowestView) : kViewWidthInFiles;
}

int run_align(AlignCall& call) {
  const int width = call.width.value_or(terminal_width());
  if (width < kNarrowestView) throw Error(fmt::format("--width must be at least {}", kNarrowestView));
  if (!call.consensus && !call.fasta) throw Error("--no-consensus goes with --fasta");
  if (!call.label.empty()) call.options.label = call.label;
  call.options.reading.monitor = terminal_monitor();
  const Alignments alignments = align_groups(read_dataset(call.input, call.options.reading), call.options);
  for (const Finding& finding : alignments.findings)
    print_message(fmt::format("{}: {}", finding.id, finding.reason));
  if (call.fasta) {
    print(alignment_fasta(alignments, call.consensus));
    return 0;
  }
  for (const GroupAlignment& group : alignments.groups) {
    if (&group != &alignments.groups.front()) print("\n");
    print(alignment_view(group, alignments.vocabulary, std::size_t(width)));
  }
  return 0;
}

}  // namespace

Command align_command() {
  const auto call = std::make_shared<AlignCall>();
  Command command{"align", "Show a label's melodies or chords side by side, under their consensus",
                  "  oddnote align songs/ --label yesterday\n"
                  "  oddnote align tunes.tsv --fasta --no-consensus > tunes.fasta"};
  command.arguments = {
      {"INPUT", "", "A folder, a manifest, a table of sequences or one file", &call->input, true},
      {"--label", "LABEL", "The label to align (default: each in turn)", &call->label},
      {"--aligner", "NAME", "mafft (default) or progressive", &call->options.aligner},
      {"--fasta", "", "Print aligned FASTA", &call->fasta},
      {"--no-consensus", "", "Leave the consensus out of the FASTA", &call->consensus},
      {"--width", "N", "Wrap at N characters (default: the terminal's width)", &call->width}};
  command.add_reading_options(call->options.reading);
  command.run = [call] { return run_align(*call); };
  return command;
}

}  // namespace oddnote::cli
