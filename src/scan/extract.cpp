// A collection's features or sequences, with no judgement on them.
#include <fmt/format.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/analysis.hpp"

namespace oddnote {
namespace {

Extracted extract(Dataset dataset, const Options& options, bool sequences) {
  scanning::check_options(options);
  const std::string name = dataset.name;
  dataset.unlisted.clear();  // they are no items
  scanning::Contents contents;
  run_with(options.threads, options.monitor,
           [&] { contents = scanning::read_contents(std::move(dataset), options); });

  Extracted result{.vocabulary = std::move(contents.vocabulary),
                   .findings = std::move(contents.remarks.findings),
                   .notes = std::move(contents.remarks.notes)};
  std::size_t others = 0;
  for (scanning::Entry& entry : contents.items) {
    Item& item = entry.item;
    scanning::Content& content = entry.content;
    if (!content.remarks.empty()) result.notes.push_back(fmt::format("{}: {}.", item.id, content.remarks));
    if (!(sequences ? content.has_sequence() : content.has_features())) {
      others += content.refusal == nullptr ? 1 : 0;
      continue;
    }
    result.items.push_back(std::move(item));
    if (sequences) {
      result.sequences.push_back(std::move(content.sequence));
    } else {
      std::ranges::copy(contents.features.rows.row(content.feature_row),
                        std::back_inserter(result.features.values));
    }
  }
  if (result.items.empty() && others == 0 && !result.findings.empty()) {
    throw Error(fmt::format("{}: {}", result.findings[0].id, result.findings[0].reason));
  }
  if (result.items.empty()) {
    throw Error(
        fmt::format("{} holds {}", name,
                    sequences ? "no melodies or chords; --versions takes chords from audio" : "no audio"));
  }
  if (others > 0)
    result.notes.push_back(
        fmt::format("Left out {} with no {}.", counted(others, "item"), sequences ? "sequence" : "features"));
  if (sequences) return result;
  result.feature_names = std::move(contents.features.names);
  result.features.rows = result.items.size();
  result.features.columns = result.feature_names.size();
  return result;
}

}  // namespace

Extracted extract_features(Dataset dataset, const Options& options) {
  return extract(std::move(dataset), options, false);
}

Extracted extract_sequences(Dataset dataset, const Options& options) {
  return extract(std::move(dataset), options, true);
}

}  // namespace oddnote
