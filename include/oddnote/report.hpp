#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "oddnote/finding.hpp"
#include "oddnote/sequence.hpp"

namespace oddnote {

/// What an item turned out to hold. Each medium of a mixed collection is judged by itself.
enum class Medium : std::uint8_t { none, audio, features, melody, chords, tokens };

std::string_view medium_name(Medium medium);

/// How well one item fits one of its labels.
struct ItemResult {
  std::string id;
  std::string label;
  std::optional<double> score;  ///< higher is worse; under `auto`, the probability of a wrong label
  bool flagged = false;
  std::string suggested_label;
  std::string note;  ///< why there is no score

  Medium medium = Medium::none;
  std::string split;
  std::string artist;
  std::filesystem::path file;        ///< absolute; empty for a row of a table
  std::string content;               ///< a hash of the item's content, in hexadecimal
  double seconds = 0;                ///< length of audio
  std::optional<Sequence> sequence;  ///< also the chords of a recording that was scanned as a version
  int key_shift = 0;                 ///< semitones that move chords to the key of their label's typical item
  int rank = 0;                      ///< by agreement with its label: 1 is the most typical, 0 not ranked
  std::optional<std::array<float, 2>> position;  ///< on a map of its medium, where near means alike
};

/// The state of one label within one medium.
struct LabelResult {
  std::string label;
  Medium medium = Medium::none;
  std::size_t items = 0;
  std::size_t flagged = 0;
  std::size_t equal_sequences = 0;        ///< members that only repeat another member, which is normal
  std::vector<std::string> typical;       ///< ids of its most typical items, best first
  std::optional<Sequence> consensus;      ///< of a group of sequences
  std::vector<Suggestion> confused_with;  ///< other labels, by the share of its items that fit them better
};

/// A person's decision on an item.
struct Verdict {
  enum class Action : std::uint8_t { keep, drop, relabel };
  std::string id;
  std::string label;  ///< the label that the item had
  Action action = Action::keep;
  std::string new_label;
  std::string content;  ///< `ItemResult::content` when the decision was made; empty if unknown
};

/// Everything that a scan found.
struct Report {
  std::string input;  ///< as the caller named it
  std::string method;
  std::uint64_t seed = 0;
  std::vector<std::pair<std::string, std::string>> options;  ///< other options that bear on the result
  std::vector<ItemResult> items;  ///< by id; an item with several labels has an entry for each
  std::vector<Finding> findings;  ///< by kind, worst first
  std::vector<LabelResult> labels;
  std::vector<Verdict> verdicts;        ///< those that the scan was given
  std::vector<std::string> notes;       ///< what was skipped, set aside or assumed
  std::vector<std::string> vocabulary;  ///< the words of `Alphabet::tokens`
};

/// Writes `items.csv`, `findings.csv`, `report.json` and `report.html`, each whole or not at all.
void write_report(const Report& report, const std::filesystem::path& folder);

}  // namespace oddnote
