#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "dataset/account.hpp"
#include "dataset/label_sources.hpp"
#include "dataset/splits.hpp"
#include "dataset/walk.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

using Path = std::vector<std::string>;  // its folders, and last its name

// An archive counts as a folder, and its numbered shards as one.
Path path_below(const Item& item, const std::filesystem::path& top) {
  const std::filesystem::path file = item.location().name().lexically_normal();
  if (!is_within(file, top)) return {file.filename()};
  const std::filesystem::path below = file.lexically_relative(top);
  Path path(below.begin(), below.end());
  for (std::size_t level = 0; level + 1 < path.size() && !item.within.member.empty(); ++level) {
    std::string& name = path[level];
    if (name != item.file.filename()) continue;
    name.resize(std::min({name.rfind('.'), name.rfind(".tar."), name.find("-of-")}));
    name.resize(name.find_last_not_of("0123456789_-.") + 1);
  }
  return path;
}

class Level {
 public:
  Level(const std::vector<Path>& paths, std::size_t level) : paths_(paths), level_(level) {
    for (const Path& path : paths) {
      if (level + 1 >= path.size()) continue;
      names_.insert(path[level]);
      ++items_;
    }
  }

  bool is_single() const { return names_.size() == 1; }
  bool exists() const { return items_ > 0; }

  // `train` is also a class of sounds, so one such name among others makes no split.
  bool holds_splits() const {
    const auto splits = static_cast<std::size_t>(std::ranges::count_if(names_, is_split_name));
    if (splits >= 2 ? 2 * splits >= names_.size() : splits == 1 && names_.size() == 1) return true;
    std::set<std::string> within;
    for (const std::string_view name : names_) within.insert(split_in_name(name));
    return within.size() > 1 && !within.contains("");
  }

  bool holds_labels() const {
    static constexpr std::array kFormats = {"audio", "wav",  "mp3", "flac",     "ogg", "midi",
                                            "mid",   "kern", "abc", "musicxml", "xml"};
    const auto is_format = [](std::string_view name) {
      const std::string lower = io::lower(name.substr(0, name.size() - (name.ends_with('s') ? 1 : 0)));
      return std::ranges::any_of(kFormats, [&](std::string_view format) {
        return lower == format || (format != "mid" && lower.ends_with(format));
      });
    };
    const bool shared = names_.size() == 1 &&
                        (10 * items_ >= 9 * paths_.size() || Level(paths_, level_ + 1).names_.size() > 1);
    return !shared && !std::ranges::all_of(names_, is_format) && !is_shelf();
  }

 private:
  // `000/000002.mp3`, `12/3412.mp3` and `A/Abba/`: folders that only keep the next level short.
  bool is_shelf() const {
    const auto on_shelf = [&](const Path& path) {
      if (level_ + 1 >= path.size()) return true;
      const std::string &name = path[level_], stem = path[level_ + 1].substr(0, path[level_ + 1].find('.'));
      const auto digits = [](const std::string& text) {
        return text.find_first_not_of("0123456789") == text.npos;
      };
      if (name.size() == 1 && !digits(name))
        return level_ + 2 < path.size() && io::lower(stem).starts_with(io::lower(name));
      return name.size() > 1 && digits(name) && digits(stem) && stem.size() > name.size() &&
             (stem.starts_with(name) || stem.ends_with(name));
    };
    return 10 * static_cast<std::size_t>(std::ranges::count_if(paths_, on_shelf)) >=
           9 * paths_.size() + (paths_.size() - items_);
  }

  const std::vector<Path>& paths_;
  std::size_t level_;
  std::set<std::string_view> names_;
  std::size_t items_ = 0;
};

}  // namespace

void read_folder_levels(Dataset& dataset, const std::filesystem::path& top, bool labels) {
  std::vector<Path> paths(dataset.items.size());
  std::ranges::transform(dataset.items, paths.begin(),
                         [&](const Item& item) { return path_below(item, top); });
  bool labelled =
      !labels || std::ranges::any_of(dataset.items, [](const Item& item) { return !item.labels.empty(); });
  const bool has_splits =
      std::ranges::any_of(dataset.items, [](const Item& item) { return !item.split.empty(); });
  bool split = false;
  for (std::size_t level = 0, last = SIZE_MAX; level <= last; ++level) {
    const Level folders(paths, level);
    if (!folders.exists()) break;
    const bool splits = !split && folders.holds_splits();
    if (!splits && (last != SIZE_MAX || !folders.holds_labels())) continue;
    split |= splits;
    if (!splits) last = level + 1;  // splits may lie just below the labels
    if (splits ? has_splits || (!labels && folders.is_single()) : std::exchange(labelled, true)) continue;
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (level + 1 >= paths[i].size() || paths[i][level].empty()) continue;
      (splits ? dataset.items[i].split : dataset.items[i].labels.emplace_back()) = paths[i][level];
    }
    explain(dataset, splits ? "Splits" : "Labels", fmt::format("the folders on level {}", level + 1));
  }
}

}  // namespace oddnote::dataset
