// `features` and `sequence`: the tables that a scan works on, printed.
#include <fmt/format.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "oddnote/align.hpp"
#include "oddnote/oddnote.hpp"
#include "report/tables.hpp"

namespace oddnote::cli {
namespace {

struct ExtractCall {
  std::filesystem::path input;
  Options options;
  bool fasta = false;
};

// FASTA is written as an alignment without gaps, with each item in a group of its own.
std::string unaligned_fasta(const Extracted& extracted) {
  Alignments rows{.vocabulary = extracted.vocabulary};
  for (std::size_t i = 0; i < extracted.items.size(); ++i) {
    const Item& item = extracted.items[i];
    const Sequence& sequence = extracted.sequences[i];
    rows.groups.push_back(
        {item.labels.empty() ? "" : item.labels[0], sequence.alphabet, {{item.id, sequence.symbols}}});
  }
  return alignment_fasta(rows, false);
}

using Extractor = Extracted (*)(Dataset, const Options&);

int run_extract(ExtractCall& call, Extractor extract) {
  call.options.monitor = terminal_monitor();
  const Extracted extracted = extract(read_dataset(call.input, call.options), call.options);
  for (const auto& note : extracted.notes) print_message(note);
  for (const Finding& finding : extracted.findings)
    print_message(fmt::format("{}: {}", finding.id, finding.reason));
  print(call.fasta ? unaligned_fasta(extracted)
                   : report::extracted_table(extracted, call.options.table.label_separator));
  return 0;
}

Command extract_command(Command command, Extractor extract) {
  const auto call = std::make_shared<ExtractCall>();
  command.arguments = {{"INPUT", "", "A folder, a manifest, a table or one file", &call->input, true}};
  if (extract == extract_sequences)
    command.arguments.push_back({"--fasta", "", "Print FASTA, as aligners read it", &call->fasta});
  command.add_reading_options(call->options);
  command.run = [call, extract] { return run_extract(*call, extract); };
  return command;
}

}  // namespace

Command features_command() {
  return extract_command({"features", "Print the features of audio files as CSV",
                          "  oddnote features clips/ > features.csv\n"
                          "  oddnote features clips/ --features paper"},
                         extract_features);
}

Command sequence_command() {
  return extract_command({"sequence", "Print melodies as intervals, and chord sheets as chords, in TSV",
                          "  oddnote sequence tunes/ > tunes.tsv\n"
                          "  oddnote sequence reel.abc --play-repeats"},
                         extract_sequences);
}

}  // namespace oddnote::cli
