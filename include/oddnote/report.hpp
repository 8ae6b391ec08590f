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
std::optional<Medium> medium_from_name(std::string_view name);

/// How well one item fits one of its labels.
struct ItemResult {
  std::string id;
  std::string label;
  std::optional<double> score;  ///< higher is worse; under `auto`, the probability of a wrong label
  bool flagged = false;
  std::string suggested_label;
  std::string note;     ///< why there is no score
  std::string remarks;  ///< what its reader skipped or assumed

  Medium medium = Medium::none;
  std::optional<std::vector<std::string>> filed;  ///< its labels in the input, if a verdict changed them
  bool in_book = false;                           ///< its file holds other tunes too
  std::string split;
  std::string artist;
  std::vector<std::size_t> rows;  ///< its place in the input, from 1; several if it is listed again
  std::size_t cohort = 0;      ///< items tied by an artist or a repeat share a number; 0 is an item by itself
  std::filesystem::path file;  ///< absolute; empty for a row of a table
  std::string content;         ///< a hash of the item's content, in hexadecimal
  double seconds = 0;          ///< length of audio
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
  std::string kinds;    ///< of the findings that a `keep` settles, between spaces; empty settles all

  bool operator==(const Verdict&) const = default;
};

std::string_view action_name(Verdict::Action action);
std::optional<Verdict::Action> action_from_name(std::string_view name);

/// Where a collection was read from: enough to write it again, cleaned.
struct Source {
  std::filesystem::path path;  ///< absolute; empty for data that was handed over in memory
  std::string table_hash;      ///< of the file's bytes, if it is a table whose rows are the items
  std::optional<std::size_t> id_column, path_column, label_column, split_column;  ///< from 0
  std::string label_separator;
};

/// Everything that a scan found.
struct Report {
  std::string input;  ///< as the caller named it
  Source source;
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

/// Reads the `report.json` of this or any earlier version. Sequences and map positions are not stored.
Report read_report(const std::filesystem::path& file);

/// Reads a `verdicts.csv`.
std::vector<Verdict> read_verdicts(const std::filesystem::path& file);

/// The verdicts that a report's folder keeps in its `verdicts.csv`, after adding those of `more`, which may
/// be empty. No row of the kept file is ever removed: a later verdict overrides an earlier one.
std::vector<Verdict> gather_verdicts(const std::filesystem::path& folder,
                                     const std::filesystem::path& more = {});

}  // namespace oddnote
