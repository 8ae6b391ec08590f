// Finds, among the files of a folder or an archive, the tables that list the collection.
#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "core/wording.hpp"
#include "dataset/account.hpp"
#include "dataset/column_names.hpp"
#include "dataset/label_sources.hpp"
#include "dataset/numeric.hpp"
#include "dataset/possible_tables.hpp"
#include "dataset/readers.hpp"
#include "dataset/splits.hpp"
#include "io/foreign.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

// A table that names files of the listing.
struct Candidate {
  const ListedFile* file = nullptr;
  Dataset dataset;
  std::string doubt;  // why its columns could not be given roles
  bool labelled = false;
  bool measures = false;
  std::unordered_set<std::string> also_named;
  std::unordered_map<std::string, std::size_t> row_of;  // by file, of those that exist

  auto merit() const {
    const std::string name = io::lower(fs::path(file->name).stem().native());
    return std::tuple(labelled, !measures, row_of.size(), name == "metadata" || name == "manifest",
                      dataset.source.split_column.has_value(), !file->name.ends_with("json"));
  }
};

std::string place_of(const Location& location) { return location.name().lexically_normal(); }

class Discovery {
 public:
  Discovery(const Listing& listing, const TableOptions& options, const Formats& formats)
      : listing_(listing), options_(options), formats_(formats), tables_(possible_tables(listing)) {}

  Dataset read() {
    if (tables_.empty()) return listed_dataset(listing_, options_, formats_);
    const FileIndex index(listing_);
    std::unordered_set<std::string> present;
    for (const ListedFile& file : listing_.files) present.insert(place_of(file.location));
    for (const ListedFile* file : tables_) {
      if (!index.empty()) try_table(*file, index, present);
    }
    std::ranges::stable_sort(candidates_, std::greater{}, &Candidate::merit);
    std::vector<Candidate*> chosen = choose();
    std::vector<fs::path> shards;
    for (const ListedFile* file : tables_) {
      if (io::is_foreign_archive(file->name)) shards.push_back(file->location.file);
    }
    if (chosen.empty() && outweigh(shards, listing_.files)) return tables_alone();
    if (chosen.empty() && std::ranges::none_of(listing_.files, [&](const ListedFile& file) {
          return file.music != Music::none && std::ranges::count(tables_, &file) == 0;
        }))
      return tables_alone();
    Dataset dataset = chosen.empty() ? listed_dataset(listing_, options_, formats_) : from_tables(chosen);
    const auto is_list = [&](const std::filesystem::path& file) {
      return std::ranges::any_of(candidates_,
                                 [&](const Candidate& list) { return list.file->location.name() == file; });
    };
    std::erase_if(dataset.unlisted, is_list);
    if (chosen.empty() && !candidates_.empty())
      std::erase_if(dataset.items, [&](const Item& item) { return is_list(item.location().name()); });
    add_listed_splits(chosen, dataset);
    note_unused(chosen, dataset);
    return dataset;
  }

 private:
  void note_unused(const std::vector<Candidate*>& chosen, Dataset& dataset) const {
    std::vector<std::string> unused;
    for (const ListedFile* file : tables_) {
      const auto candidate = std::ranges::find(candidates_, file, &Candidate::file);
      const bool named_files = candidate != candidates_.end();
      const bool gave_split =
          named_files && !candidate->labelled && !split_in_name(fs::path(file->name).stem().native()).empty();
      const bool matters =
          chosen.empty() ? !gave_split && (named_files || file->music == Music::none)
                         : named_files && candidate->labelled && std::ranges::count(chosen, &*candidate) == 0;
      const auto mentions = [&](const std::string& line) {
        return line.starts_with("Splits") && line.find(file->name) != line.npos;
      };
      if (matters && std::ranges::none_of(dataset.account, mentions)) unused.push_back(file->name);
    }
    if (!unused.empty()) {
      dataset.notes.push_back(fmt::format(
          "Did not use {}: {}. Name a table as the input to read by it, or to be told what it lacks.",
          counted(unused.size(), "table"), listed(unused, 3)));
    }
  }

  TablePlace place(const ListedFile& file, const FileIndex* index) const {
    const fs::path path = file.location.name();
    return {path, path.parent_path(), index};
  }

  // One that lacks the column that was asked for is not the one that was meant.
  bool may_have_labels(const io::Table& table) const {
    try {
      return find_schema(table, {}, true, options_).has_labels();
    } catch (const Error&) {
      return options_.label_column.empty();
    }
  }

  void try_table(const ListedFile& file, const FileIndex& index,
                 const std::unordered_set<std::string>& present) {
    Candidate candidate{&file};
    try {
      HashedTable opened = open_table(file.location, options_.encoding);
      const TablePlace where = place(file, &index);
      if (opened.table.rows() == 0) return;
      candidate.labelled = may_have_labels(opened.table);
      auto files = find_row_files(opened.table, where, true, options_, formats_);
      if (!files) return;
      candidate.also_named = std::move(files->also_named);
      for (std::size_t row = 0; row < files->files.size(); ++row) {
        if (std::string name = place_of(files->files[row]); present.contains(name))
          candidate.row_of.try_emplace(std::move(name), row);
      }
      candidate.measures = count_measurements(opened.table) >= kFewestMeasurements;
      candidate.dataset = manifest_dataset(opened.table, where, std::move(*files), options_, formats_);
      candidate.dataset.source.table_hash = std::move(opened.hash);
      const Source& source = candidate.dataset.source;
      candidate.labelled = source.label_column || !source.indicator_columns.empty();
    } catch (const Error& error) {
      candidate.doubt = fmt::format("{}: {}", file.name, error.what());
      if (candidate.row_of.empty() && candidate.labelled) unclear_ = candidate.doubt;
    }
    if (!candidate.row_of.empty()) candidates_.push_back(std::move(candidate));
  }

  static void require_agreement(const Candidate& chosen, const Candidate& rival, std::size_t shared) {
    if (!rival.labelled || rival.measures != chosen.measures || 10 * shared < 9 * chosen.row_of.size() ||
        !rival.doubt.empty())
      return;
    std::size_t agreeing = 0;
    for (const auto& [file, row] : rival.row_of) {
      const auto own = chosen.row_of.find(file);
      agreeing += own != chosen.row_of.end() &&
                          chosen.dataset.items[own->second].labels == rival.dataset.items[row].labels
                      ? 1
                      : 0;
    }
    if (agreeing == shared) return;
    throw Error(
        fmt::format("{} and {} both list the files, under other labels; name one of them as the input",
                    chosen.file->name, rival.file->name));
  }

  // The best table, and those that list other files. Together they must account for half of the files of
  // their kind.
  std::vector<Candidate*> choose() {
    if (!unclear_.empty() && std::ranges::none_of(candidates_, &Candidate::labelled) &&
        unclear_.find(kSeveralFiles) != std::string::npos)
      throw Error(unclear_);
    std::vector<Candidate*> chosen;
    std::unordered_set<std::string_view> covered;
    std::set<std::string> extensions;
    for (Candidate& candidate : candidates_) {
      const auto shared = static_cast<std::size_t>(std::ranges::count_if(
          candidate.row_of, [&](const auto& entry) { return covered.contains(entry.first); }));
      if (chosen.size() == 1 && chosen[0]->doubt.empty()) require_agreement(*chosen[0], candidate, shared);
      if (2 * shared >= candidate.row_of.size()) continue;
      chosen.push_back(&candidate);
      for (const auto& [file, row] : candidate.row_of) {
        covered.insert(file);
        extensions.insert(fs::path(file).extension());
      }
    }
    const auto alike = std::ranges::count_if(listing_.files, [&](const ListedFile& file) {
      return extensions.contains(fs::path(file.name).extension());
    });
    if (2 * std::ssize(covered) < alike) return {};
    for (const Candidate* candidate : chosen) {
      if (!candidate->doubt.empty()) throw Error(candidate->doubt);
    }
    // Lists that give nothing but splits leave the rest to the folders.
    const auto says_more = [](const Candidate* c) {
      return c->labelled || !c->dataset.source.group_columns.empty() || c->dataset.source.split_column ||
             c->dataset.items[0].within.span;
    };
    return std::ranges::any_of(chosen, says_more) || !options_.embeddings.empty() ? chosen
                                                                                  : std::vector<Candidate*>();
  }

  Dataset from_tables(std::vector<Candidate*> chosen) {
    std::ranges::sort(chosen, {}, [](const Candidate* candidate) { return candidate->file; });
    std::vector<Dataset> parts(chosen.size());
    std::ranges::transform(chosen, parts.begin(),
                           [](Candidate* candidate) { return std::move(candidate->dataset); });
    Dataset dataset = joined(std::move(parts), listing_.root);
    for (const ListedFile& file : listing_.files) {
      const std::string name = file.music == Music::none ? "" : place_of(file.location);
      const auto names_it = [&](const Candidate* candidate) {
        return candidate->row_of.contains(name) || candidate->also_named.contains(name);
      };
      if (!name.empty() && std::ranges::none_of(chosen, names_it)) dataset.unlisted.emplace_back(name);
    }
    if (options_.label_from.empty() && std::ranges::none_of(chosen, &Candidate::labelled))
      read_folder_levels(dataset, listing_.root);
    return dataset;
  }

  // Lists such as `testing_list.txt` beside the table or the folders. What none of them names is for
  // training.
  void add_listed_splits(const std::vector<Candidate*>& chosen, Dataset& dataset) const {
    if (std::ranges::any_of(dataset.items, [](const Item& item) { return !item.split.empty(); })) return;
    std::unordered_map<std::string_view, std::string> split_of;
    std::vector<std::string> lists;
    std::size_t conflicts = 0;
    bool has_training = false;
    for (const Candidate& candidate : candidates_) {
      const std::string split = split_in_name(fs::path(candidate.file->name).stem().native());
      if (split.empty() || std::ranges::count(chosen, &candidate) > 0) continue;
      lists.push_back(candidate.file->name);
      has_training |= split.starts_with("train");
      for (const auto& [file, row] : candidate.row_of)
        conflicts += split_of.try_emplace(file, split).first->second != split ? 1 : 0;
    }
    if (lists.empty()) return;
    if (conflicts > 0) {
      dataset.notes.push_back(
          fmt::format("{} put some files in two splits, so they were not used; name those of one partition "
                      "as the inputs.",
                      listed(lists, 3)));
      return;
    }
    for (Item& item : dataset.items) {
      const auto found = split_of.find(place_of(item.location()));
      item.split = found != split_of.end() ? found->second : has_training ? "" : "train";
    }
    explain(dataset, "Splits", listed(lists, 3));
  }

  // With no music beside them: shards that hold their sound, or tables of features or sequences.
  Dataset tables_alone() const {
    std::vector<const ListedFile*> tables = tables_;
    const auto narrow = [&](const auto& keeps) {
      if (std::ranges::any_of(tables, keeps)) std::erase_if(tables, std::not_fn(keeps));
    };
    const auto is_shard = [](const ListedFile* file) { return io::is_foreign_archive(file->name); };
    const auto is_split = [](const ListedFile* file) {
      return !split_in_name(fs::path(file->name).stem().native()).empty();
    };
    narrow(is_shard);
    if (!is_shard(tables[0])) narrow(is_split);
    if (tables.size() > 1 && !is_shard(tables[0]) && !is_split(tables[0])) {
      throw Error(
          fmt::format("the folder holds no audio or notation files, but several tables, such as {} and {}; "
                      "name one as the input",
                      tables[0]->name, tables[1]->name));
    }
    std::vector<Dataset> parts;
    for (const ListedFile* file : tables) {
      try {
        HashedTable opened = open_table(file->location, options_.encoding);
        parts.emplace_back(table_dataset(opened.table, place(*file, nullptr), options_, formats_))
            .source.table_hash = opened.hash;
      } catch (const Error& error) {
        throw Error(
            fmt::format("the folder holds no audio or notation files, and {}: {}", file->name, error.what()));
      }
    }
    return joined(std::move(parts), listing_.root);
  }

  const Listing& listing_;
  const TableOptions& options_;
  const Formats& formats_;
  std::vector<const ListedFile*> tables_;
  std::vector<Candidate> candidates_;
  std::string unclear_;
};

}  // namespace

Dataset read_listing(const Listing& listing, const TableOptions& options, const Formats& formats) {
  // Whoever names the folders as the labels has no use for a table.
  Dataset dataset = options.label_from.starts_with("folder:") ? listed_dataset(listing, options, formats)
                                                              : Discovery(listing, options, formats).read();
  dataset.notes.insert(dataset.notes.end(), listing.notes.begin(), listing.notes.end());
  for (const auto& [name, cause] : listing.broken) {
    if (dataset.form == Dataset::Form::folder) {
      dataset.items.push_back({.id = name, .file = listing.root / name, .fault = cause});
    } else {
      dataset.notes.push_back(fmt::format("Could not read {}: {}.", name, cause));
    }
  }
  return dataset;
}

}  // namespace oddnote::dataset
