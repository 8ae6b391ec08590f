// A collection's features or sequences, with no judgement on them.
#include <fmt/core.h>

#include <algorithm>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/collection.hpp"
#include "scan/load/contents.hpp"

namespace oddnote {
namespace {

using scanning::Entry;

// Moves the entries that hold what is asked for into `chosen`.
Extracted extract(Dataset dataset, const Options& options, bool sequences, std::vector<Entry>& chosen) {
  scanning::check_options(options);
  const std::string name = dataset.name;
  scanning::Contents contents;
  run_with(options.threads, options.monitor,
           [&] { contents = scanning::read_contents(std::move(dataset), options); });

  Extracted result{.vocabulary = std::move(contents.vocabulary),
                   .findings = std::move(contents.findings),
                   .notes = std::move(contents.notes)};
  std::size_t others = 0;
  for (Entry& entry : contents.entries) {
    if (!entry.remarks.empty()) result.notes.push_back(fmt::format("{}: {}.", entry.item.id, entry.remarks));
    if (sequences ? entry.has_sequence() : !entry.features.empty()) {
      result.items.push_back(std::move(entry.item));
      chosen.push_back(std::move(entry));
    } else if (entry.refusal.empty()) {
      ++others;
    }
  }
  if (chosen.empty() && others == 0 && !result.findings.empty()) {
    throw Error(fmt::format("{}: {}", result.findings[0].id, result.findings[0].reason));
  }
  if (chosen.empty()) {
    throw Error(
        fmt::format("{} holds {}", name,
                    sequences ? "no melodies or chords; --versions takes chords from audio" : "no audio"));
  }
  if (others > 0)
    result.notes.push_back(
        fmt::format("Left out {} with no {}.", counted(others, "item"), sequences ? "sequence" : "features"));
  if (!sequences) result.feature_names = std::move(contents.feature_names);
  return result;
}

}  // namespace

Extracted extract_features(Dataset dataset, const Options& options) {
  std::vector<Entry> entries;
  Extracted result = extract(std::move(dataset), options, false, entries);
  result.features = Matrix(entries.size(), result.feature_names.size());
  for (std::size_t i = 0; i < entries.size(); ++i)
    std::ranges::copy(entries[i].features, result.features.row(i).begin());
  return result;
}

Extracted extract_sequences(Dataset dataset, const Options& options) {
  std::vector<Entry> entries;
  Extracted result = extract(std::move(dataset), options, true, entries);
  for (Entry& entry : entries) result.sequences.push_back(std::move(entry.sequence));
  return result;
}

}  // namespace oddnote
