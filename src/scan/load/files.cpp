// The content of items that are files.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "audio/chroma.hpp"
#include "audio/chroma_chords.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "dataset/chroma.hpp"
#include "dataset/label_sources.hpp"
#include "io/corrupt_data.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "io/reading_order.hpp"
#include "oddnote/error.hpp"
#include "scan/load/clip_reader.hpp"
#include "scan/load/file_type.hpp"
#include "scan/load/readers.hpp"

namespace oddnote::scanning {
namespace {

// What the first look at a file gave. Audio is decoded afterwards, all of it together.
struct Opened {
  FileType type = FileType::other;
  std::shared_ptr<const Content> refusal;
  std::string hash;
  std::vector<notation::Piece> pieces;
  std::shared_ptr<const Chromagram> chromagram;
  bool other_annotation = false;  ///< of keys, sections or beats, and found in a folder
};

std::shared_ptr<const Content> refusal(RuleId rule, std::string reason, std::string hash = {}) {
  return std::make_shared<const Content>(refused(rule, std::move(reason), std::move(hash)));
}

Opened read_pieces(const Location& location, FileType type, bool found, const Options& options,
                   notation::Keep keep) {
  Opened opened{type};
  try {
    std::string bytes = io::read_all(*io::open(location), notation::kMaxBytes);
    opened.hash = io::hash_bytes(bytes).hex();
    if (type == FileType::chroma) {
      const dataset::Chroma chroma = dataset::parse_chroma(std::move(bytes));
      opened.chromagram =
          std::make_shared<const Chromagram>(audio::chromagram_from_chroma(chroma.frames, chroma.seconds));
      opened.pieces = {{audio::chords_from_chroma(chroma.frames, chroma.seconds)}};
      return opened;
    }
    opened.pieces = notation::read_notation(std::move(bytes), io::extension_of(location.name()),
                                            {.play_repeats = options.play_repeats,
                                             .track = options.track,
                                             .encoding = options.table.encoding,
                                             .keep = keep,
                                             .path = found ? location.name().string() : ""});
  } catch (const notation::OtherAnnotation& error) {
    opened.other_annotation = found;
    opened.refusal = refusal(RuleId::unreadable_notation, error.what(), opened.hash);
  } catch (const io::CorruptData& error) {
    opened.refusal = refusal(RuleId::damage_checksum, error.what());
  } catch (const Error& error) {
    if (starts_as_audio(location)) return {FileType::audio};
    const bool empty = opened.hash == io::hash_bytes("").hex();
    opened.refusal =
        refusal(empty ? RuleId::unreadable_empty : RuleId::unreadable_notation, error.what(), opened.hash);
  }
  return opened;
}

Opened open_item(const Item& item, bool found, const Options& options, notation::Keep keep) {
  if (!item.fault.empty()) {
    const RuleId rule = item.fault_rule == RuleId::unknown ? RuleId::unreadable_bad_row : item.fault_rule;
    return {.refusal = refusal(rule, item.fault)};
  }
  if (std::error_code error; !io::exists(item.location())) {
    const char* why = std::filesystem::exists(item.file, error) ? "the archive has no such member"
                      : std::filesystem::is_symlink(item.file, error)
                          ? "it is a link to a file that is not there"
                          : "there is no such file";
    return {.refusal = refusal(RuleId::missing_no_file, why)};
  }
  const FileType type = type_of(item.location(), options.versions);
  // Text in memory has no name to say that it is a sheet.
  if (const auto& bytes = item.within.bytes;
      type == FileType::other && bytes && bytes->find('\0') == bytes->npos)
    return read_pieces(item.location(), FileType::notation, found, options, keep);
  if (type == FileType::other || type == FileType::audio)
    return {FileType::audio};  // the decoder names the cause
  return read_pieces(item.location(), type, found, options, keep);
}

Content clip_content(audio::ClipSummary summary, const Item& item, std::size_t row, const Options& options) {
  if (!summary.error.empty()) {
    return refused(rule_of_failure(summary.failure, item.location()), std::move(summary.error),
                   std::move(summary.content));
  }
  auto chromagram =
      options.versions ? std::make_shared<const Chromagram>(std::move(summary.chromagram)) : nullptr;
  return {.medium = options.versions ? Medium::chords : Medium::audio,
          .hash = std::move(summary.content),
          .flaw = options.versions && summary.chords.symbols.empty() ? "no chords were heard in it" : "",
          .feature_row = row,
          .sequence = std::move(summary.chords),
          .clip = std::make_shared<const Clip>(
              Clip{std::move(summary.info), summary.health, std::move(summary.fingerprint)}),
          .chromagram = std::move(chromagram)};
}

void follow_tags(const notation::Piece& piece, const TableOptions& options, Item& item) {
  if (const std::string tag = dataset::tag_asked_for(options.label_from); !tag.empty())
    item.labels = dataset::tag_values(piece.tags, tag, options.label_separator);
  for (const std::string& source : options.group_from) {
    if (const std::string tag = dataset::tag_asked_for(source); !tag.empty())
      dataset::set_groups(item, tag, dataset::tag_values(piece.tags, tag, ""));
  }
}

// An entry for each piece in the file, or for the one that its row names.
std::vector<Entry> pieces_of(const Entry& file, Opened& opened, const TableOptions& options) {
  const std::size_t named = file.item.within.piece, count = opened.pieces.size();
  if (named > count) {
    return {{file.item, file.rows,
             refused(RuleId::missing_no_file, fmt::format("its file has only {}", counted(count, "tune")))}};
  }
  std::vector<Entry> entries;
  for (std::size_t i = named == 0 ? 0 : named - 1; i < (named == 0 ? count : named); ++i) {
    notation::Piece piece = named == 0 ? std::move(opened.pieces[i]) : opened.pieces[i];
    // A tune in a book is known by its own notes, so that editing one leaves the verdicts on the others.
    Item item = file.item;
    follow_tags(piece, options, item);
    item.within.piece = count > 1 ? i + 1 : 0;
    if (count > 1)
      item.signature = io::hash_bytes(item.location().name().filename().string() + piece.title).low | 1;
    if (count > 1 && named == 0) item.id += fmt::format("#{}", i + 1);
    entries.push_back(
        {std::move(item), file.rows, piece_content(std::move(piece), count > 1 ? "" : opened.hash, {})});
    entries.back().content.chromagram = opened.chromagram;
    if (count > 1) entries.back().content.book = opened.hash;
  }
  return entries;
}

// Replaces each file that `pieces` has a list for by that list, which may be empty.
void replace_by_pieces(std::vector<Entry>& files, std::map<std::size_t, std::vector<Entry>> pieces) {
  if (pieces.empty()) return;
  std::size_t count = files.size() - pieces.size();
  for (const auto& [file, some] : pieces) count += some.size();
  std::vector<Entry> all;
  all.reserve(count);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (auto some = pieces.extract(i)) {
      std::ranges::move(some.mapped(), std::back_inserter(all));
    } else {
      all.push_back(std::move(files[i]));
    }
  }
  files = std::move(all);
}

// For each item, the one whose reading it uses: rows that name the tunes of one book share the first one's.
std::vector<std::size_t> first_readers(const std::vector<Entry>& files) {
  std::map<std::string, std::size_t> books;
  std::vector<std::size_t> first(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    const Item& item = files[i].item;
    const bool shares = item.within.piece != 0 && item.fault.empty() && !item.file.empty();
    first[i] = shares ? books.try_emplace(io::normal_name(item.location()), i).first->second : i;
  }
  return first;
}

// In a folder, a `.txt` that holds no chords is a broken sheet only if most of the `.txt` files are sheets.
std::set<std::string> stray_extensions(const std::vector<Entry>& files, const std::vector<Opened>& opened) {
  std::map<std::string, int> balance;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const auto name = files[i].item.location().name();
    if (has_general_extension(name) && !opened[i].other_annotation)
      balance[io::extension_of(name)] += opened[i].refusal ? -1 : 1;
  }
  std::set<std::string> strays;
  for (const auto& [extension, lead] : balance) {
    if (lead < 0) strays.insert(extension);
  }
  return strays;
}

void note_encodings(const std::vector<Entry>& files, const std::vector<Opened>& opened, Remarks& remarks) {
  std::map<std::string, std::vector<std::string>> ids;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!opened[i].pieces.empty() && !opened[i].pieces[0].encoding.empty())
      ids[opened[i].pieces[0].encoding].push_back(files[i].item.id);
  }
  for (const auto& [encoding, named] : ids) {
    remarks.notes.push_back(fmt::format("Read {} as {}: {}. --encoding names another encoding.",
                                        counted(named.size(), "file"), encoding, listed(named, 3)));
  }
}

// The user's own numbers judge the labels. All else still comes from the files.
void use_embeddings(Features embeddings, Contents& contents) {
  contents.features = std::move(embeddings);
  for (Entry& entry : contents.items) {
    Content& content = entry.content;
    if (content.refusal != nullptr) continue;
    content.medium = content.clip ? Medium::audio : Medium::features;
    content.feature_row = entry.rows[0] - 1;
    content.flaw = holes_in(contents.features, content.feature_row);
  }
}

}  // namespace

Contents read_files(std::vector<Entry> files, bool found, Features embeddings, const Options& options,
                    notation::Keep keep) {
  std::vector<Opened> opened(files.size());
  const auto order = io::reading_order(files.size(), [&](std::size_t i) { return files[i].item.location(); });
  const std::vector<std::size_t> reader = first_readers(files);
  parallel_for("Reading", files.size(), [&](std::size_t turn) {
    const std::size_t i = order[turn];
    if (reader[i] == i) opened[i] = open_item(files[i].item, found, options, keep);
  });
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (reader[i] != i) opened[i] = {opened[reader[i]].type, opened[reader[i]].refusal};
  }

  std::vector<Entry*> recordings;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (opened[i].type == FileType::audio) recordings.push_back(&files[i]);
  }
  Contents contents{.features = read_clips(
                        recordings.size(),
                        [&](std::size_t clip) { return recordings[clip]->item.location(); }, options,
                        [&](std::size_t clip, audio::ClipSummary summary) {
                          Entry& entry = *recordings[clip];
                          entry.content = clip_content(std::move(summary), entry.item, clip, options);
                        })};
  note_encodings(files, opened, contents.remarks);

  const bool any_refused = std::ranges::any_of(opened, [](const Opened& file) { return bool(file.refusal); });
  const auto strays = found && any_refused ? stray_extensions(files, opened) : std::set<std::string>();
  std::vector<std::string> skipped, annotations;
  std::map<std::size_t, std::vector<Entry>> replaced;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Entry& file = files[i];
    if (opened[i].type == FileType::audio) continue;
    if (!opened[i].refusal) {
      std::vector<Entry> pieces = pieces_of(file, opened[reader[i]], options.table);
      if (pieces.size() == 1) {
        file = std::move(pieces[0]);
      } else {
        replaced[i] = std::move(pieces);
      }
    } else if (opened[i].other_annotation ||
               (file.item.fault.empty() && strays.contains(io::extension_of(file.item.location().name())))) {
      (opened[i].other_annotation ? annotations : skipped).push_back(file.item.id);
      replaced[i] = {};
    } else {
      file.content = *opened[i].refusal;
    }
  }
  replace_by_pieces(files, std::move(replaced));
  contents.items = std::move(files);
  if (!skipped.empty()) {
    contents.remarks.notes.push_back(fmt::format("Skipped {} with no music: {}.",
                                                 counted(skipped.size(), "text file"), listed(skipped, 3)));
  }
  if (!annotations.empty()) {
    contents.remarks.notes.push_back(
        fmt::format("Skipped {} of keys, sections or other things than chords: {}.",
                    counted(annotations.size(), "annotation"), listed(annotations, 3)));
  }
  if (embeddings.rows.columns > 0) use_embeddings(std::move(embeddings), contents);
  return contents;
}

}  // namespace oddnote::scanning
