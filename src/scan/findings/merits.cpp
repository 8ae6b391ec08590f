#include "scan/findings/merits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "oddnote/error.hpp"
#include "scan/load/header_reader.hpp"

namespace oddnote::scanning {
namespace {

namespace fs = std::filesystem;

std::string folder_of(const Entry& entry) { return entry.item.location().name().parent_path(); }

/// 0 for an item under none of the folders, and most for one under the first.
std::size_t preference(const Entry& entry, std::span<const fs::path> preferred) {
  if (preferred.empty()) return 0;
  std::error_code ignored;
  const fs::path file = fs::weakly_canonical(entry.item.file.parent_path(), ignored) /
                        entry.item.file.filename() / entry.item.within.member;
  const auto first = std::ranges::find_if(preferred, [&](const fs::path& folder) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
  });
  return preferred.end() - first;
}

std::vector<fs::path> resolved(std::vector<fs::path> folders) {
  for (fs::path& folder : folders) {
    folder = fs::weakly_canonical(fs::absolute(folder));
    if (!folder.has_filename()) folder = folder.parent_path();
  }
  return folders;
}

struct Tagging {
  std::size_t tags = 0;
  std::string album;
};

/// Reads the tags of the entries that have copies, and of the rest of any album that one of those is in.
std::vector<Tagging> read_taggings(const Analysis& analysis, const Options& options) {
  const std::span<const Entry> entries = analysis.entries;
  std::vector<Tagging> taggings(entries.size());
  HeaderReader headers(options.cache);
  const auto read = [&](const std::vector<std::size_t>& some) {
    parallel_for(some.size(), [&](std::size_t k) {
      const Entry& entry = entries[some[k]];
      Tagging& tagging = taggings[some[k]];
      tagging.tags = std::ranges::count(entry.content.holdings, true, &Holding::tag);
      try {
        if (!entry.content.clip) return;
        for (const auto& [name, value] : headers.read(entry.item.location()).tags) {
          ++tagging.tags;
          if (name == "album") tagging.album = value;
        }
      } catch (const Error&) {
        tagging = {};  // the file has gone since it was read
      }
    });
  };
  std::set<std::size_t> copies;
  for (const detect::Match& match : analysis.repeats) {
    if (detect::is_copy(match)) copies.insert({match.a, match.b});
  }
  read({copies.begin(), copies.end()});
  std::set<std::string> album_folders;
  for (const std::size_t i : copies) {
    if (!taggings[i].album.empty()) album_folders.insert(folder_of(entries[i]));
  }
  std::vector<std::size_t> beside;
  for (std::size_t i = 0; i < entries.size() && !album_folders.empty(); ++i) {
    if (!copies.contains(i) && album_folders.contains(folder_of(entries[i]))) beside.push_back(i);
  }
  read(beside);
  return taggings;
}

/// Ranks the folders that are copies of one another, so that each goes or stays as one.
class FolderRanks {
 public:
  FolderRanks(const Analysis& analysis, std::span<const Tagging> taggings) {
    DisjointSets copies(analysis.entries.size());
    for (const detect::Match& match : analysis.repeats) {
      if (detect::is_copy(match)) copies.join(match.a, match.b);
    }
    std::unordered_map<std::size_t, std::vector<Folder*>> homes;  // of each set of copies
    for (std::size_t i = 0; i < analysis.entries.size(); ++i) {
      Folder& folder = folders_[folder_of(analysis.entries[i])];
      ++folder.items;
      folder.tags += taggings[i].tags;
      ++folder.albums[taggings[i].album];
      homes[copies.find(i)].push_back(&folder);
    }
    std::map<std::pair<Folder*, Folder*>, std::size_t> shared;
    for (auto& [set, folders] : homes) {
      std::ranges::sort(folders);
      folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
      folders.resize(std::min(folders.size(), kMostHomes));
      for (Folder* a : folders) {
        for (Folder* b : folders) shared[{a, b}] += a != b;
      }
    }
    for (const auto& [pair, count] : shared)
      pair.first->is_copied |= count >= 2 && 2 * count >= std::min(pair.first->items, pair.second->items);
    for (std::size_t order = folders_.size(); auto& [name, folder] : folders_) folder.order = order--;
  }

  /// The larger wins: the tracks of the entry's album in its folder, and then the folder, if it is copied.
  std::pair<std::size_t, FolderRank> of(const Entry& entry, std::string_view album) const {
    const auto& [name, folder] = *folders_.find(folder_of(entry));
    const std::size_t tracks = album.empty() ? 0 : folder.albums.at(album);
    const FolderRank rank(folder.items, folder.tags, -std::ssize(name), folder.order);
    return std::pair(tracks > 1 ? tracks : 0, folder.is_copied ? rank : FolderRank());
  }

 private:
  static constexpr std::size_t kMostHomes = 64;

  struct Folder {
    std::size_t items = 0;
    std::size_t tags = 0;
    std::size_t order = 0;  ///< higher for an earlier name
    std::map<std::string_view, std::size_t> albums;
    bool is_copied = false;  ///< half of it is in another folder, or half of another in it
  };

  std::map<std::string, Folder> folders_;
};

}  // namespace

Merits merits_of(const Analysis& analysis, const Options& options) {
  if (analysis.repeats.empty()) return {};
  const std::vector<fs::path> preferred = resolved(options.prefer);
  const std::vector<Tagging> taggings = read_taggings(analysis, options);
  const FolderRanks folders(analysis, taggings);
  const auto merit_of = [&](std::size_t i) {
    const Entry& entry = analysis.entries[i];
    const auto& clip = entry.content.clip;
    const auto [tracks, folder] = folders.of(entry, taggings[i].album);
    std::error_code ignored;
    return Merit{
        .undamaged = !analysis.damage.damaged[i],
        .is_no_link = !fs::is_symlink(entry.item.file, ignored),
        .preference = preference(entry, preferred),
        .bit_rate = !clip || is_lossless(clip->info.codec) ? INFINITY : std::round(clip->info.bit_rate / 1e4),
        .album_tracks = tracks,
        .folder = folder,
        .tags = taggings[i].tags,
        .has_label = !entry.labels().empty(),
        .brevity = -std::ssize(entry.item.id)};
  };
  Merits merits;
  for (const detect::Match& match : analysis.repeats) {
    for (const std::size_t i : {match.a, match.b}) {
      if (!merits.contains(i)) merits.emplace(i, merit_of(i));
    }
  }
  return merits;
}

std::string why_it_stays(const Merit& keeper, const Merit& copy) {
  if (keeper < copy) return "";
  if (keeper.undamaged != copy.undamaged) return "this one is damaged";
  if (keeper.is_no_link != copy.is_no_link) return "this one is a link";
  if (keeper.preference != copy.preference) return "--prefer names its folder";
  if (keeper.bit_rate != copy.bit_rate) return "";
  if (keeper.album_tracks != copy.album_tracks) return "more of its album is beside it";
  if (keeper.folder != copy.folder) return "its folder stays whole";
  if (keeper.tags != copy.tags) return "it has more tags";
  return keeper.label_stands != copy.label_stands ? "the label of this one is flagged" : "";
}

}  // namespace oddnote::scanning
