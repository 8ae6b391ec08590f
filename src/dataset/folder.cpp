#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/wording.hpp"
#include "dataset/readers.hpp"
#include "dataset/walk.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

using Folders = std::vector<std::string>;

Folders folders_above(const std::filesystem::path& file) {
  const auto parent = file.parent_path();
  return {parent.begin(), parent.end()};
}

bool is_split_name(const std::string& name) {
  static constexpr std::array kNames = {"train",       "training", "test",       "testing",
                                        "val",         "valid",    "validation", "dev",
                                        "development", "eval",     "evaluation", "holdout"};
  std::string key = io::spelling_key(name);
  if (key.ends_with("set")) key.resize(key.size() - 3);
  const bool fold = key.starts_with("fold") && io::parse_number(key.substr(4));
  return fold || std::find(kNames.begin(), kNames.end(), key) != kNames.end();
}

// `train` is also a class of sounds, so one such name among others makes no split.
bool holds_splits(const std::vector<Folders>& paths, std::size_t level) {
  std::set<std::string> names;
  for (const auto& folders : paths) {
    if (level < folders.size()) names.insert(folders[level]);
  }
  const auto splits = static_cast<std::size_t>(std::count_if(names.begin(), names.end(), is_split_name));
  return splits >= 2 ? 2 * splits >= names.size() : splits == 1 && names.size() == 1;
}

// Hints at another reading of the folder than the one that its layout asks for.
void add_hints(const std::vector<Folders>& paths, const std::string& table, Dataset& dataset) {
  if (!table.empty())
    dataset.notes.push_back(fmt::format("{} was not read: name it as the input to use its labels.", table));
  const auto wrapped = [&](const Folders& folders) {
    return folders.size() > 1 && folders[0] == paths[0][0];
  };
  if (dataset.items[0].split.empty() && !paths[0].empty() &&
      std::all_of(paths.begin(), paths.end(), wrapped) && paths[0][1] != paths.back()[1]) {
    dataset.notes.push_back(fmt::format(
        "Every file has the label '{}'. If its sub-folders are the labels, scan that folder instead.",
        paths[0][0]));
  }
}

}  // namespace

Dataset read_folder(const std::filesystem::path& folder,
                    const std::function<bool(const std::filesystem::path&)>& wanted) {
  Walk found = walk(folder);
  const auto listing = std::find_if(found.files.begin(), found.files.end(), [](const std::string& file) {
    return file.ends_with("manifest.csv") || file.ends_with("metadata.csv");
  });
  const std::string table = listing == found.files.end() ? "" : *listing;
  found.skipped +=
      std::erase_if(found.files, [&](const std::string& file) { return !wanted(folder / file); });
  if (found.files.empty())
    throw Error(found.closed.empty() ? "the folder holds no audio or notation files"
                                     : "cannot list " + found.closed[0]);

  std::vector<Folders> paths(found.files.size());
  std::transform(found.files.begin(), found.files.end(), paths.begin(), folders_above);
  const bool split_first = holds_splits(paths, 0);
  const bool has_splits = split_first || holds_splits(paths, 1);
  const std::size_t label_level = split_first ? 1 : 0, split_level = 1 - label_level;

  Dataset dataset{.form = Dataset::Form::folder};
  for (std::size_t i = 0; i < paths.size(); ++i) {
    Item& item = dataset.items.emplace_back(Item{.id = found.files[i], .file = folder / found.files[i]});
    if (label_level < paths[i].size()) item.labels = {paths[i][label_level]};
    if (has_splits && split_level < paths[i].size()) item.split = paths[i][split_level];
  }
  if (found.skipped > 0) {
    dataset.notes.push_back(fmt::format("Skipped {}: hidden, not audio or notation, or a link that loops.",
                                        counted(found.skipped, "file")));
  }
  if (!found.system.empty()) {
    dataset.notes.push_back(fmt::format(
        "Skipped {}: {}.",
        counted(found.system.size(), "recycle bin or system folder", "recycle bins and system folders"),
        listed(found.system, 3)));
  }
  for (const auto& cause : found.closed) dataset.notes.push_back(fmt::format("Could not list {}.", cause));
  add_hints(paths, table, dataset);
  return dataset;
}

}  // namespace oddnote::dataset
