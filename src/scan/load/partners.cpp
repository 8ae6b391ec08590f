// Opens the further files of each row, as a small collection of their own. What is wrong with one is a
// finding on its row, and rows whose files repeat each other are tied, so that they can make a leak.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "dataset/listing.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "scan/damage.hpp"
#include "scan/load/annotation_times.hpp"
#include "scan/load/file_type.hpp"
#include "scan/load/lengths.hpp"
#include "scan/load/readers.hpp"
#include "scan/repeat_search.hpp"

namespace oddnote::scanning {
namespace {

// One file, however many rows name it.
struct PartnerFile {
  Location location;
  std::string name;  // below the folder that holds all the files
  std::string hash;
  RuleId rule{};      // of the fault, as if the file were an item
  std::string fault;  // a sentence
  std::optional<Length> length;
  std::optional<double> backwards_at;
  bool can_tie = false;  // it holds music or annotates it
  const Entry* as_item = nullptr;
};

// A picture, a matrix or a text only has to be there. A text may be a timed annotation.
void read_plain_file(PartnerFile& file, const Options& options) {
  try {
    const auto bytes = io::open(file.location);
    file.hash = io::hash_source(*bytes).hex();
    const std::string extension = io::extension_of(file.location.name());
    if (extension == ".npy" || bytes->size() > notation::kMaxBytes) return;
    if (const auto timeline =
            annotation_times(io::read_all(*bytes, notation::kMaxBytes), extension, options.table.encoding)) {
      file.length = Length{Length::Of::annotation, timeline->end};
      file.backwards_at = timeline->backwards_at;
      file.can_tie = file.as_item == nullptr;
    }
  } catch (const Error& error) {
    if (!file.hash.empty()) return;  // it is no text
    file.rule = io::exists(file.location) ? RuleId::unreadable_notation : RuleId::missing_no_file;
    file.fault = sentence(io::exists(file.location) ? error.what() : "there is no such file");
  }
}

// Annotations and texts are left to `read_plain_file`, since they need hold no chords.
bool is_music_file(const Location& location) {
  const std::string extension = io::extension_of(location.name());
  if (!has_general_extension(location.name()))
    return extension != ".jams" && type_of(location, false) != FileType::other;
  try {
    return extension == ".xml" && notation::looks_like_notation(first_bytes(location));
  } catch (const Error&) {
    return false;
  }
}

class PartnerReader {
 public:
  PartnerReader(std::vector<Entry>& items, const Options& options) : items_(items), options_(options) {
    std::vector<std::filesystem::path> paths;
    for (Entry& entry : items) {
      for (const Partner& partner : entry.item.partners) {
        if (!number_of_.try_emplace(io::normal_name(partner.location), files_.size()).second) continue;
        files_.push_back({partner.location});
        paths.emplace_back(io::normal_name(partner.location));
        if (!entry.item.file.empty()) paths.emplace_back(io::normal_name(entry.item.location()));
      }
    }
    if (files_.empty()) return;
    const std::filesystem::path top = dataset::common_folder(paths);
    for (PartnerFile& file : files_)
      file.name = file.location.name().lexically_normal().lexically_proximate(top);
    for (const Entry& entry : items) {
      const auto found = number_of_.find(io::normal_name(entry.item.location()));
      if (found != number_of_.end() && !entry.item.within.span) files_[found->second].as_item = &entry;
    }
  }

  Remarks read() {
    if (files_.empty()) return {};
    std::vector<char> is_music(files_.size());
    parallel_for(files_.size(),
                 [&](std::size_t i) { is_music[i] = is_music_file(files_[i].location) ? 1 : 0; });
    expect_music(is_music);
    parallel_for(files_.size(), [&](std::size_t i) {
      if (is_music[i] == 0) read_plain_file(files_[i], options_);
    });
    DisjointSets copies(files_.size());
    read_music(is_music, copies);
    for (Entry& entry : items_) {
      for (Partner& partner : entry.item.partners) partner.hash = file_of(partner).hash;
    }
    tie_rows(copies);
    raise_faults();
    for (const Entry& entry : items_) compare_lengths(entry);
    remarks_.add(std::move(lengths_).remarks());
    return std::move(remarks_);
  }

 private:
  std::size_t number_of(const Partner& partner) const {
    return number_of_.at(io::normal_name(partner.location));
  }
  const PartnerFile& file_of(const Partner& partner) const { return files_[number_of(partner)]; }

  // A file with no extension, such as a cell of Parquet, is meant as music if most of its column is.
  void expect_music(std::vector<char>& is_music) const {
    std::map<std::string_view, int> balance;
    for (const Entry& entry : items_) {
      for (const Partner& partner : entry.item.partners)
        balance[partner.column] += is_music[number_of(partner)] != 0 ? 1 : -1;
    }
    for (const Entry& entry : items_) {
      for (const Partner& partner : entry.item.partners) {
        if (balance[partner.column] > 0 && !partner.location.name().has_extension())
          is_music[number_of(partner)] = 1;
      }
    }
  }

  void read_music(const std::vector<char>& is_music, DisjointSets& copies) {
    std::vector<Entry> music;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Location& location = files_[i].location;
      if (is_music[i] != 0)
        music.push_back({{.id = files_[i].name, .file = location.file, .within = location.within}, {i + 1}});
    }
    if (music.empty()) return;
    // They are not judged by their labels, so the plainest features will do.
    Options plain{
        .play_repeats = true, .table = {.encoding = options_.table.encoding}, .cache = options_.cache};
    Contents contents = read_files(std::move(music), false, {}, plain, notation::Keep::sketch);
    const std::vector<Entry> entries = apply_verdicts(std::move(contents.items), {}).entries;
    std::unordered_map<std::string_view, PartnerFile*> by_id;
    for (const Entry& entry : entries) {
      PartnerFile& file = *(by_id[entry.item.id] = &files_[entry.rows[0] - 1]);
      const Content& content = entry.content;
      file.length = length_of(content);
      file.can_tie = content.refusal == nullptr && !(content.clip && content.clip->health.silent());
      if (content.refusal == nullptr) file.hash = content.book.empty() ? content.hash : content.book;
      if (content.refusal != nullptr)
        std::tie(file.rule, file.fault) = std::pair(content.refusal->id, sentence(content.flaw));
    }
    // Stems have gaps and odd spectra by nature, so only what makes a file unusable counts.
    for (const Finding& finding : find_damage(entries).findings) {
      if (rule_of(finding.rule).remedy != Remedy::drop_item && finding.rule != RuleId::damage_corrupt)
        continue;
      PartnerFile& file = *by_id.at(finding.id);
      if (file.fault.empty()) std::tie(file.rule, file.fault) = std::tie(finding.rule, finding.reason);
    }
    ClipComparer compare(plain.cache);
    for (const detect::Match& match : RepeatSearch(entries, contents.features, plain).links(entries, compare))
      copies.join(entries[match.a].rows[0] - 1, entries[match.b].rows[0] - 1);
  }

  // A file that most of many rows name, such as one impulse response, says nothing about any of them.
  void tie_rows(DisjointSets& copies) {
    constexpr std::size_t kFewRows = 8;
    std::map<std::size_t, std::set<std::size_t>> rows_of;
    std::map<std::size_t, std::string> names;
    std::unordered_map<std::string_view, std::size_t> by_hash;
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (!files_[i].can_tie) continue;
      by_hash[files_[i].hash] = copies.find(i);
      std::string& name = names.try_emplace(copies.find(i), files_[i].name).first->second;
      name = std::min(name, files_[i].name);
    }
    for (std::size_t row = 0; row < items_.size(); ++row) {
      if (const auto own = by_hash.find(items_[row].content.hash); own != by_hash.end())
        rows_of[own->second].insert(row);
      for (const Partner& partner : items_[row].item.partners) {
        if (file_of(partner).can_tie) rows_of[copies.find(number_of(partner))].insert(row);
      }
    }
    for (const auto& [set, rows] : rows_of) {
      if (rows.size() < 2 || rows.size() > std::max(kFewRows, items_.size() / 2)) continue;
      for (const std::size_t row : rows) items_[row].item.groups.push_back({"partner", names[set]});
    }
  }

  // Where many files of a column are silent, they are the stems of instruments that a piece lacks.
  std::set<std::string> often_silent_columns() const {
    std::map<std::string, std::size_t> silent;
    for (const Entry& entry : items_) {
      for (const Partner& partner : entry.item.partners)
        silent[partner.column] += file_of(partner).rule == RuleId::damage_silent ? 1 : 0;
    }
    std::set<std::string> columns;
    for (const auto& [column, count] : silent) {
      if (count > 2 && 20 * count > items_.size()) columns.insert(column);
    }
    return columns;
  }

  void raise_faults() {
    const std::set<std::string> may_be_silent = often_silent_columns();
    for (const std::string& column : may_be_silent)
      remarks_.notes.push_back(
          fmt::format("Many files in '{}' are silent, as stems can be, so none is a finding.", column));
    for (const Entry& entry : items_) {
      std::set<const PartnerFile*> seen;
      for (const Partner& partner : entry.item.partners) {
        const PartnerFile& file = file_of(partner);
        if (file.as_item != nullptr || !seen.insert(&file).second) continue;  // an item has its own findings
        if (!file.fault.empty() &&
            !(file.rule == RuleId::damage_silent && may_be_silent.contains(partner.column)))
          remarks_.findings.push_back(fault_finding(entry.item, partner, file));
        if (file.backwards_at) {
          remarks_.findings.push_back(finding_on(
              entry.item, entry.item.labels, RuleId::damage_bad_times,
              fmt::format("the times in {} run backwards at {}", file.name, clock_time(*file.backwards_at))));
        }
      }
    }
  }

  static Finding fault_finding(const Item& item, const Partner& partner, const PartnerFile& file) {
    const Kind kind = rule_of(file.rule).kind;
    const auto [rule, state] = kind == Kind::missing ? std::pair(RuleId::missing_partner, "is not there")
                               : kind == Kind::damage
                                   ? std::pair(RuleId::damage_partner, "is damaged")
                                   : std::pair(RuleId::unreadable_partner, "cannot be read");
    Finding finding = finding_on(item, item.labels, rule,
                                 fmt::format("its '{}', {}, {}", partner.column, file.name, state));
    finding.evidence = file.fault;
    return finding;
  }

  struct Measured {
    std::string column, name;  // both empty for the item's own file
    Length length;
    const Entry* blamed = nullptr;
  };

  // Each file is compared with the row's first recording. A span is only a part of its file.
  void compare_lengths(const Entry& entry) {
    if (entry.item.partners.empty() || entry.item.within.span) return;
    std::vector<Measured> files;
    if (const auto own = length_of(entry.content)) files.push_back({.length = *own, .blamed = &entry});
    for (const Partner& partner : entry.item.partners) {
      const PartnerFile& file = file_of(partner);
      if (file.length)
        files.push_back(
            {partner.column, file.name, *file.length, file.as_item != nullptr ? file.as_item : &entry});
    }
    const auto recording =
        std::ranges::find(files, Length::Of::sound, [](const Measured& file) { return file.length.of; });
    if (recording == files.end()) return;
    const auto called = [&](const Measured& file) { return file.name.empty() ? entry.item.id : file.name; };
    for (const Measured& file : files) {
      if (&file == &*recording) continue;
      const std::string name = file.column.empty() ? "the rows' own files" : fmt::format("'{}'", file.column);
      lengths_.add(name, fits_recording(file.length, recording->length.seconds), [&] {
        return length_finding(file.blamed->item, called(file), file.length, called(*recording),
                              recording->length.seconds);
      });
    }
  }

  std::vector<Entry>& items_;
  const Options& options_;
  std::vector<PartnerFile> files_;
  std::unordered_map<std::string, std::size_t> number_of_;
  LengthChecks lengths_;
  Remarks remarks_;
};

}  // namespace

Remarks read_partners(std::vector<Entry>& items, const Options& options) {
  return PartnerReader(items, options).read();
}

}  // namespace oddnote::scanning
