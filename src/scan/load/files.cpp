// The content of items that are files.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "audio/chroma_chords.hpp"
#include "audio/stream.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "dataset/chroma.hpp"
#include "io/file.hpp"
#include "io/hash.hpp"
#include "oddnote/error.hpp"
#include "scan/load/clip_reader.hpp"
#include "scan/load/contents.hpp"
#include "scan/load/file_type.hpp"

namespace oddnote::scanning {
namespace {

// What the first look at a file gave. Audio is decoded afterwards, all of it together.
struct Opened {
  FileType type = FileType::other;
  bool missing = false;
  std::string error;
  std::string content;
  std::vector<notation::Piece> pieces;
};

void read_pieces(const std::filesystem::path& file, const Options& options, Opened& opened) {
  try {
    std::string bytes = io::read_file(file, notation::kMaxBytes);
    opened.content = io::hash_bytes(bytes).hex();
    if (opened.type == FileType::chroma) {
      const dataset::Chroma chroma = dataset::parse_chroma(std::move(bytes));
      opened.pieces = {{audio::chords_from_chroma(chroma.frames, chroma.seconds)}};
      return;
    }
    opened.pieces =
        notation::read_notation(std::move(bytes), extension_of(file), {options.play_repeats, options.track});
  } catch (const Error& error) {
    opened.error = error.what();
  }
}

Opened open_item(const Item& item, const Options& options) {
  if (!item.fault.empty()) return {.error = item.fault};
  std::error_code ignored;
  const auto status = std::filesystem::status(item.file, ignored);
  if (status.type() == std::filesystem::file_type::not_found) {
    const bool link = std::filesystem::is_symlink(item.file, ignored);
    return {.missing = true,
            .error = link ? "it is a link to a file that is not there" : "there is no such file"};
  }
  Opened opened{.type = type_of(item.file, options.versions)};
  if (opened.type == FileType::other) opened.type = FileType::audio;  // the decoder names the cause
  if (opened.type == FileType::audio) return opened;
  read_pieces(item.file, options, opened);
  if (!opened.content.empty() && !opened.error.empty() && audio::looks_like_audio(io::InputFile(item.file)))
    return {.type = FileType::audio};
  return opened;
}

void take_clip(Entry& entry, audio::ClipSummary summary, const Options& options) {
  entry.content = std::move(summary.content);
  if (!summary.error.empty()) return entry.refuse("audio", summary.error);
  entry.medium = options.versions ? Medium::chords : Medium::audio;
  entry.features = std::move(summary.features);
  entry.sequence = std::move(summary.chords);
  if (options.versions && !entry.has_sequence()) entry.unjudged = "no chords were heard in it";
  entry.clip = std::make_unique<audio::ClipSummary>(std::move(summary));
}

void add_pieces(const Entry& file, Opened& opened, Contents& contents) {
  const bool several = opened.pieces.size() > 1;
  for (std::size_t i = 0; i < opened.pieces.size(); ++i) {
    // A tune in a book is known by its own notes, so that editing one leaves the verdicts on the others.
    Entry entry{
        .item = file.item, .row = file.row, .content = several ? "" : opened.content, .upload = file.upload};
    entry.in_book = several;
    if (several) entry.item.id += fmt::format("#{}", i + 1);
    take_piece(entry, std::move(opened.pieces[i]), contents);
    contents.entries.push_back(std::move(entry));
  }
}

// In a folder, a `.txt` that holds no chords is a broken sheet only if most of the `.txt` files are sheets.
std::set<std::string> stray_extensions(const std::vector<Entry>& files, const std::vector<Opened>& opened) {
  std::map<std::string, int> balance;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (has_general_extension(files[i].item.file))
      balance[extension_of(files[i].item.file)] += opened[i].error.empty() ? 1 : -1;
  }
  std::set<std::string> strays;
  for (const auto& [extension, lead] : balance) {
    if (lead < 0) strays.insert(extension);
  }
  return strays;
}

}  // namespace

void read_files(std::vector<Entry> files, bool found, const Options& options, Contents& contents) {
  if (files.empty()) return;
  std::vector<Opened> opened(files.size());
  parallel_for("Reading", files.size(),
               [&](std::size_t i) { opened[i] = open_item(files[i].item, options); });

  std::vector<std::filesystem::path> recordings;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (opened[i].type == FileType::audio) recordings.push_back(files[i].item.file);
  }
  Clips clips = read_clips(recordings, options);
  if (contents.feature_names.empty()) contents.feature_names = std::move(clips.feature_names);

  const auto strays = found ? stray_extensions(files, opened) : std::set<std::string>();
  std::vector<std::string> skipped;
  auto summary = clips.summaries.begin();
  contents.entries.reserve(contents.entries.size() + files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    Entry& file = files[i];
    if (opened[i].type == FileType::audio) {
      take_clip(contents.entries.emplace_back(std::move(file)), std::move(*summary++), options);
    } else if (opened[i].error.empty()) {
      add_pieces(file, opened[i], contents);
    } else if (!file.upload && strays.contains(extension_of(file.item.file))) {
      skipped.push_back(file.item.id);
    } else {
      file.content = opened[i].content;
      const char* cause = opened[i].missing                   ? "no-file"
                          : opened[i].type == FileType::other ? "bad-row"
                                                              : "notation";
      contents.entries.emplace_back(std::move(file)).refuse(cause, opened[i].error);
    }
  }
  if (!skipped.empty())
    contents.notes.push_back(fmt::format("Skipped {} with no music: {}.",
                                         counted(skipped.size(), "text file"), listed(skipped, 3)));
}

}  // namespace oddnote::scanning
