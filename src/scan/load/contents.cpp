#include "scan/load/contents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/hash.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "scan/load/file_type.hpp"

namespace oddnote::scanning {
namespace {

std::vector<Entry> entries_for(std::vector<Item> items, bool upload) {
  std::vector<Entry> entries(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    Item& item = items[i];
    if (io::trim(item.id).empty()) item.id = std::to_string(i + 1);
    if (!item.file.empty()) item.file = std::filesystem::absolute(item.file);
    std::sort(item.labels.begin(), item.labels.end());
    item.labels.erase(std::unique(item.labels.begin(), item.labels.end()), item.labels.end());
    entries[i] = {.item = std::move(item), .row = i + 1, .upload = upload};
  }
  return entries;
}

// Only files like the listed ones count: a manifest of audio is not expected to list lyrics or pictures.
void report_unlisted(const Dataset& dataset, Contents& contents) {
  if (dataset.unlisted.empty()) return;
  std::set<std::string> extensions;
  std::set<FileType> types;
  for (const Entry& entry : contents.entries) {
    if (extensions.insert(extension_of(entry.item.file)).second)
      types.insert(type_by_name(entry.item.file, false));
  }
  types.erase(FileType::other);
  for (const auto& file : dataset.unlisted) {
    const bool alike = extensions.contains(extension_of(file)) ||
                       (!has_general_extension(file) && types.contains(type_by_name(file, false)));
    if (!alike || file == dataset.source.path) continue;
    contents.findings.push_back(
        {.kind = Kind::unlisted,
         .id = file.lexically_relative(dataset.source.path.parent_path()),
         .cause = "no-row",
         .reason = "The file lies among those of the manifest, but has no row in it."});
  }
}

std::string sequence_hash(const Sequence& sequence, std::span<const std::string> vocabulary) {
  if (sequence.alphabet != Alphabet::tokens) return io::hash_values<Symbol>(sequence.symbols).hex();
  std::string words;  // the numbers of tokens depend on the other rows
  for (const Symbol symbol : sequence.symbols) words.append(vocabulary[symbol]).push_back(' ');
  return io::hash_bytes(words).hex();
}

}  // namespace

void take_piece(Entry& entry, notation::Piece piece, const Contents& contents) {
  for (const auto& note : piece.notes) entry.remarks.append(entry.remarks.empty() ? "" : "; ").append(note);
  if (!piece.error.empty()) return entry.refuse("notation", piece.error);
  if (piece.sequence.symbols.empty()) return entry.refuse("empty", "its sequence is empty");
  entry.sequence = std::move(piece.sequence);
  const Alphabet alphabet = entry.sequence.alphabet;
  entry.medium = alphabet == Alphabet::melody   ? Medium::melody
                 : alphabet == Alphabet::chords ? Medium::chords
                                                : Medium::tokens;
  if (entry.content.empty()) entry.content = sequence_hash(entry.sequence, contents.vocabulary);
}

Contents read_contents(Dataset dataset, const Options& options, std::vector<Item> uploads) {
  if (dataset.items.empty()) throw Error("the collection has no items");
  Contents contents{.notes = std::move(dataset.notes)};
  std::vector<Entry> entries = entries_for(std::move(dataset.items), false),
                     files = entries_for(std::move(uploads), true);
  if (dataset.form == Dataset::Form::features) {
    read_feature_rows(std::move(entries), dataset, contents);
  } else if (dataset.form == Dataset::Form::sequences) {
    read_sequence_rows(std::move(entries), dataset, contents);
  } else {
    files.insert(files.begin(), std::make_move_iterator(entries.begin()),
                 std::make_move_iterator(entries.end()));
  }
  read_files(std::move(files), dataset.form == Dataset::Form::folder, options, contents);
  if (contents.entries.empty())
    throw Error(fmt::format("{}: the folder holds no audio or notation files", dataset.name));
  report_unlisted(dataset, contents);
  make_ids_unique(contents);
  for (const Entry& entry : contents.entries) {
    if (entry.refusal.empty()) continue;
    const Kind kind = entry.refusal == "no-file" ? Kind::missing : Kind::unreadable;
    contents.findings.push_back(entry.finding(kind, entry.refusal, entry.unjudged));
  }
  return contents;
}

}  // namespace oddnote::scanning
