// A collection that no table lists.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "dataset/account.hpp"
#include "dataset/column_names.hpp"
#include "dataset/label_sources.hpp"
#include "dataset/readers.hpp"
#include "dataset/walk.hpp"
#include "io/cell_list.hpp"
#include "io/location.hpp"
#include "io/reading_order.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

constexpr std::uint64_t kMostSidecarBytes = 1 << 20;

// For each item, the text of the file that has its name and this extension. Nothing unless most have one.
std::vector<std::string> sidecars(const Listing& listing, const Dataset& dataset,
                                  std::string_view extension) {
  std::unordered_map<std::string_view, const Location*> by_stem;
  for (const ListedFile& file : listing.files) {
    if (file.name.ends_with(extension))
      by_stem[std::string_view(file.name).substr(0, file.name.size() - extension.size())] = &file.location;
  }
  if (2 * by_stem.size() < dataset.items.size()) return {};
  std::vector<std::string> texts(dataset.items.size());
  const auto order =
      io::reading_order(texts.size(), [&](std::size_t i) { return dataset.items[i].location(); });
  parallel_for(texts.size(), [&](std::size_t turn) {
    const std::size_t i = order[turn];
    const std::string_view name = dataset.items[i].id;
    for (const std::size_t end : {name.rfind('.'), name.find('.', name.rfind('/') + 1), name.size()}) {
      const auto found = by_stem.find(name.substr(0, end));
      try {
        if (found != by_stem.end())
          texts[i] = io::decode_text(io::read_all(*io::open(*found->second), kMostSidecarBytes));
      } catch (const Error&) {
        texts[i].clear();  // its item goes without
      }
    }
  });
  return texts;
}

// The objects are the rows of one table. One that is broken leaves its row empty.
void read_json_sidecars(const std::vector<std::string>& texts, const TableOptions& options,
                        Dataset& dataset) {
  std::string rows = "[";
  for (const std::string& text : texts) {
    bool sound = io::trim(text).starts_with('{');
    try {
      sound = sound && io::Table("[" + text + "]").rows() == 1;
    } catch (const Error&) {
      sound = false;
    }
    rows.append(rows.size() > 1 ? "," : "").append(sound ? text : "{}");
  }
  const io::Table table(rows + "]");
  Dataset described = read_items(table, find_schema(table, {}, true, options));
  for (std::size_t i = 0; i < texts.size(); ++i) {
    Item &item = dataset.items[i], &row = described.items[i];
    std::tie(item.labels, item.split, item.artist, item.groups) =
        std::tie(row.labels, row.split, row.artist, row.groups);
  }
  for (const std::string& line : described.account)
    dataset.account.push_back(line + " of the .json beside each file");
}

// Beside audio or scores, text files are notes or lyrics unless some of them look like music.
std::set<std::string> extensions_of_prose(const Listing& listing, const Formats& formats) {
  constexpr std::size_t kTastedTexts = 32;
  std::map<std::string, std::vector<const ListedFile*>> texts;
  bool has_others = false;
  for (const ListedFile& file : listing.files) {
    if (file.music == Music::text) texts[std::filesystem::path(file.name).extension()].push_back(&file);
    has_others |= file.music > Music::text;
  }
  std::set<std::string> prose;
  for (const auto& sort : texts) {
    const auto is_music = [&](std::size_t i) { return formats.holds_music(sort.second[i]->location); };
    if (has_others && std::ranges::none_of(sample_rows(sort.second.size(), kTastedTexts), is_music))
      prose.insert(sort.first);
  }
  return prose;
}

bool has_labels(const Dataset& dataset) {
  return std::ranges::any_of(dataset.items, [](const Item& item) { return !item.labels.empty(); });
}

void read_sidecars(const Listing& listing, const TableOptions& options, Dataset& dataset) {
  if (auto texts = sidecars(listing, dataset, ".json"); !texts.empty())
    read_json_sidecars(texts, options, dataset);
  for (const std::string_view extension : {".cls", ".label"}) {
    const auto texts =
        has_labels(dataset) ? std::vector<std::string>() : sidecars(listing, dataset, extension);
    for (std::size_t i = 0; i < texts.size(); ++i)
      dataset.items[i].labels = io::cell_values(io::trim(texts[i]), options.label_separator);
    if (!texts.empty()) explain(dataset, "Labels", fmt::format("the {} beside each file", extension));
  }
}

}  // namespace

Dataset listed_dataset(const Listing& listing, const TableOptions& options, const Formats& formats) {
  const std::set<std::string> prose = extensions_of_prose(listing, formats);
  const auto root = options.root.empty() ? listing.root : std::filesystem::weakly_canonical(options.root);
  std::vector<char> wanted(listing.files.size());
  const auto order =
      io::reading_order(wanted.size(), [&](std::size_t i) { return listing.files[i].location; });
  parallel_for(wanted.size(), [&](std::size_t turn) {
    const std::size_t i = order[turn];
    const ListedFile& file = listing.files[i];
    const bool is_sidecar =
        file.name.ends_with(".cls") || (file.name.ends_with(".json") && !file.location.within.member.empty());
    if (!is_within(file.location.file, root) ||
        (file.music == Music::text && prose.contains(std::filesystem::path(file.name).extension())))
      return;
    wanted[i] = file.music != Music::none || (!is_sidecar && formats.holds_music(file.location)) ? 1 : 0;
  });
  Dataset dataset{.form = Dataset::Form::folder, .source = {.path = listing.root}};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const ListedFile& file = listing.files[i];
    if (wanted[i] != 0)
      dataset.items.push_back({.id = file.name, .file = file.location.file, .within = file.location.within});
  }
  if (dataset.items.empty()) {
    if (!listing.broken.empty())
      throw Error(fmt::format("{}: {}", listing.broken[0].first, listing.broken[0].second));
    throw Error("the folder holds no audio or notation files" +
                (listing.notes.empty() ? "" : ". " + listing.notes[0]));
  }
  if (const std::size_t skipped = listing.skipped + wanted.size() - dataset.items.size(); skipped > 0)
    dataset.notes.push_back(fmt::format("Skipped {}: hidden, not audio or notation, or a link that loops.",
                                        counted(skipped, "file")));
  explain(dataset, "Files",
          dataset.items[0].within.member.empty() ? "all audio and notation in the folder"
                                                 : "all audio and notation in the archives, read in place");

  // Loose files keep the labels of their folders, unless a column is asked for.
  const Dataset bare = dataset;
  read_folder_levels(dataset, listing.root);
  const bool asked = !options.label_column.empty() || options.label_from == "column";
  if (asked || !has_labels(dataset) || !dataset.items[0].within.member.empty()) {
    dataset = bare;
    read_sidecars(listing, options, dataset);
    const bool described = has_labels(dataset);
    if (asked && !described)
      throw Error(
          "no table there names its files, so there is no column of labels; --label-from names another "
          "source");
    read_folder_levels(dataset, listing.root);
    if (described) return dataset;
  }
  if (tag_asked_for(options.label_from).empty()) read_tags(dataset, options, formats);
  return dataset;
}

}  // namespace oddnote::dataset
