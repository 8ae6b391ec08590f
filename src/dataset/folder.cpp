#include <fmt/core.h>

#include <algorithm>
#include <array>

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

// All of a level's folders must be named like splits: `train` is also a class of sounds.
bool holds_splits(const std::vector<Folders>& paths, std::size_t level) {
  const std::string* last = nullptr;
  for (const auto& folders : paths) {
    if (level >= folders.size() || (last != nullptr && *last == folders[level])) continue;
    last = &folders[level];
    if (!is_split_name(*last)) return false;
  }
  return last != nullptr;
}

}  // namespace

Dataset read_folder(const std::filesystem::path& folder,
                    const std::function<bool(const std::filesystem::path&)>& wanted) {
  Walk found = walk(folder);
  const bool has_manifest = std::binary_search(found.files.begin(), found.files.end(), "manifest.csv");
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
  for (const auto& cause : found.closed) dataset.notes.push_back(fmt::format("Could not list {}.", cause));
  if (has_manifest)
    dataset.notes.emplace_back(
        "The folder's manifest.csv was not read: name it as the input to use its labels.");
  return dataset;
}

}  // namespace oddnote::dataset
