#include "dataset/row_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <set>

#include "core/parallel.hpp"
#include "dataset/column_names.hpp"
#include "dataset/label_cells.hpp"
#include "dataset/path_template.hpp"
#include "dataset/spans.hpp"
#include "dataset/splits.hpp"
#include "dataset/walk.hpp"
#include "io/archive.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kTriedRows = 1000;
constexpr std::size_t kFewestFiles = 3;
constexpr std::size_t kTastedRows = 8;
constexpr std::size_t kMostTriedColumns = 64;
constexpr int kMostLevelsUp = 2;

// Others' folders lie in these, so they are no collection's top.
bool is_common_ground(const fs::path& folder) {
  std::error_code ignored;
  const char* home = std::getenv("HOME");  // NOLINT(concurrency-mt-unsafe): nothing here sets the environment
  return std::distance(folder.begin(), folder.end()) <= 2 || folder == fs::temp_directory_path(ignored) ||
         (home != nullptr && is_within(home, folder));
}

// A data set's top has a few folders, or one that is named for its tables. A folder of projects has many.
bool is_part_of_parent(const fs::path& folder) {
  constexpr std::size_t kMostSiblings = 12;
  const std::string name = io::lower(folder.filename().native());
  const Names hints = {"meta",   "metadata", "annotation", "annotations", "labels",
                       "splits", "truth",    "split",      "partition"};
  if (std::ranges::any_of(
          hints, [&](std::string_view hint) { return name.starts_with(hint) || name.ends_with(hint); }))
    return true;
  std::size_t siblings = 0;
  std::error_code error;
  for (fs::directory_iterator at(folder.parent_path(), error);
       !error && at != fs::directory_iterator() && siblings <= kMostSiblings; at.increment(error))
    siblings += at->is_directory(error) ? 1 : 0;
  return siblings <= kMostSiblings;
}

class RowFinder {
 public:
  RowFinder(const io::Table& table, const TablePlace& place, const TableOptions& options)
      : table_(table),
        place_(place),
        named_(options.path_template.empty() ? path_columns(table, options) : std::vector<std::size_t>()),
        start_(options.root.empty() ? place.folder : fs::canonical(options.root)),
        sample_(sample_rows(table.rows(), kTriedRows)),
        in_archive_(!fs::is_directory(start_)),
        told_(!options.path_column.empty()) {
    if (!options.path_template.empty()) {
      template_.emplace(options.path_template, table);
      tried_ = {Column()};
      return;
    }
    tried_.assign(named_.begin(), named_.end());

    std::vector<std::size_t> others = columns_ending(table, {"id", "key", "name"});
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      if (column < kMostTriedColumns || column + 2 >= table.header().size()) others.push_back(column);
    }
    const auto labels = table.columns_named(std::vector<std::string_view>{
        "label", "labels", "genre", "class", "category", "target", "split", "fold"});
    for (const std::size_t column : others) {
      if (std::ranges::count(tried_, Column(column)) + std::ranges::count(labels, column) == 0 &&
          table.header()[column] != options.label_column)
        tried_.emplace_back(column);
    }
  }

  const fs::path& start() const { return start_; }

  // Paths as written. One file is enough under a name like `path`; else the column with most files is taken.
  std::optional<RowFiles> by_path(const Formats& formats) const {
    std::vector<std::pair<RowFiles, std::size_t>> readings;  // with the number of their files
    for (const Column column : in_archive_ ? std::vector<Column>() : tried_) {
      const auto is_music = [&](std::size_t row) {
        return formats.by_name(name(row, column)) != Music::none;
      };
      const auto tasted = sample_rows(table_.rows(), kTastedRows);
      if (!is_named(column) && std::ranges::none_of(tasted, is_music)) continue;
      RowFiles rows = resolve(column, nullptr, false);
      std::unordered_set<std::string> files;
      for (const Location& file : rows.files) files.insert(file.name().lexically_normal());
      const bool enough = rows.found > 0 && (is_named(column) || 2 * rows.found >= table_.rows());
      const std::size_t merit = !enough || (told_ && !is_named(column)) ? 0
                                : is_named(column)                      ? SIZE_MAX
                                                                        : files.size();
      rows.also_named = std::move(files);
      readings.emplace_back(std::move(rows), merit);
    }
    std::ranges::stable_sort(readings, std::greater{}, &std::pair<RowFiles, std::size_t>::second);
    if (readings.empty() || readings[0].second == 0) return std::nullopt;
    RowFiles& best = readings[0].first;
    best.also_named.clear();
    for (auto other = readings.begin() + 1; other != readings.end(); ++other) {
      best.also_named.merge(other->first.also_named);
      // A row with a score but no recording is that score.
      for (std::size_t row = 0; row < table_.rows() && !told_ && other->second > 0; ++row) {
        if (!io::trim(name(row, best.column)).empty() || !best.files[row].empty() ||
            other->first.files[row].empty())
          continue;
        best.files[row] = other->first.files[row];
        best.faults[row].clear();
        ++best.found;
      }
    }
    return std::move(best);
  }

  // By the column that leads to most files. Any small numbers lead to some where files are numbered, so a
  // column whose name promises nothing must account for half of the rows or of the files.
  std::optional<RowFiles> by_name(const FileIndex& index, bool unasked) const {
    const auto music = std::ranges::count_if(
        index.listing().files, [](const ListedFile& file) { return file.music >= Music::notation; });
    for (const bool in_part : {false, true}) {
      std::optional<Column> best;
      std::size_t most = 0;
      for (const Column column : tried_) {
        if (!is_named(column) && (told_ || (unasked && may_match_by_chance(*column)))) continue;
        std::set<const ListedFile*> files;
        std::size_t rows = 0;
        for (const std::size_t row : sample_) {
          const auto match = index.find(name(row, column), in_part);
          rows += match.files.empty() ? 0 : 1;
          if (!match.files.empty()) files.insert(match.files[0]);
        }
        const bool most_files =
            2 * files.size() * table_.rows() >= static_cast<std::size_t>(music) * sample_.size();
        const bool own_files =
            (2 * files.size() > rows || most_files) && files.size() >= std::min(kFewestFiles, sample_.size());
        const bool enough = (is_named(column) && !in_part) ||
                            (own_files && (2 * rows >= sample_.size() || (most_files && rows > 4)));
        if (!enough || 10 * files.size() <= 11 * most) continue;
        best = column;
        most = files.size();
      }
      if (best) return resolve(*best, &index, in_part);
    }
    return std::nullopt;
  }

 private:
  bool is_named(Column column) const { return !column || std::ranges::count(named_, *column) > 0; }
  std::string name(std::size_t row, Column column) const {
    return column ? io::unguard(table_.cell(row, *column)) : template_->path(row);
  }

  // The rows of a feature table are often numbered, as are the files of some other collection nearby.
  bool may_match_by_chance(std::size_t column) const {
    const auto rows = sample_rows(table_.rows(), kTastedRows);
    if (!std::ranges::all_of(rows, [&](std::size_t row) { return table_.number(row, column).has_value(); }))
      return false;
    const auto marks = columns_ending(
        table_, {"id", "target", "fold", "label", "class", "year", "start", "end", "duration", "seconds"});
    std::size_t numeric = 0;
    for (std::size_t other = 0; other < table_.header().size(); ++other) {
      const auto counts = [&](std::size_t row) {
        return table_.number(row, other) && !truth_in(table_.cell(row, other));
      };
      numeric += other != column && std::ranges::count(marks, other) == 0 && std::ranges::any_of(rows, counts)
                     ? 1
                     : 0;
    }
    const bool identifies =
        column == 0 || std::ranges::count(columns_ending(table_, {"id", "key", "name"}), column) > 0;
    return !identifies || (numeric > 0 && 2 * numeric + 2 >= table_.header().size() && !has_times(table_));
  }

  // Of namesakes, the one beside the table, or whose path has most of the table's name and the row's cells.
  std::vector<const ListedFile*> likeliest(std::vector<const ListedFile*> files, std::size_t row,
                                           const fs::path& root) const {
    if (files.size() < 2) return files;
    std::set<std::string> words;
    if (const std::string split = split_in_name(place_.file.stem().native()); !split.empty())
      words.insert(split);
    for (std::size_t column = 0; column < std::min(table_.header().size(), kMostTriedColumns); ++column) {
      const std::string cell = io::spelling_key(table_.cell(row, column));
      words.insert({cell, io::spelling_key(table_.header()[column]) + cell});
      if (const auto number = io::parse_number(cell)) words.insert(fmt::to_string(*number));
    }
    const auto fit = [&](const ListedFile* file) {
      const fs::path path = root / file->name;
      std::size_t shared = 0;
      const fs::path stem = fs::path(file->name).replace_extension();
      for (const fs::path& part : stem) {
        shared += words.contains(io::spelling_key(part.native())) ? 2 : 0;
        for (const std::string& word : words_in_name(part.native())) {
          const auto number = io::parse_number(word);
          shared += words.contains(number ? fmt::to_string(*number) : word) ? 1 : 0;
        }
      }
      return std::pair(is_within(path, place_.folder), shared);
    };
    const auto best = fit(*std::ranges::max_element(files, {}, fit));
    std::erase_if(files, [&](const ListedFile* file) { return fit(file) != best; });
    return files;
  }

  RowFiles resolve(Column column, const FileIndex* index, bool in_part) const {
    RowFiles rows{column, std::vector<Location>(table_.rows()), std::vector<std::string>(table_.rows()), 0,
                  index == nullptr ? start_ : index->listing().root};
    // A row's file must fit as well as most do: `rock/1.wav` is missing, even if there is a `jazz/1.wav`.
    std::vector<std::pair<std::size_t, bool>> fits;
    for (const std::size_t row : index == nullptr ? std::vector<std::size_t>() : sample_) {
      const auto match = index->find(name(row, column), in_part);
      if (!match.files.empty()) fits.emplace_back(match.folders, !match.extension_differs);
    }
    std::ranges::sort(fits);
    const auto usual = fits.empty() ? std::pair<std::size_t, bool>() : fits[fits.size() * 3 / 4];

    std::vector<std::size_t> found(table_.rows());
    parallel_for(table_.rows(), [&](std::size_t row) {
      const std::string cell = name(row, column);
      if (io::trim(cell).empty() || cell.find("://") != cell.npos) {
        rows.faults[row] = io::trim(cell).empty() ? fmt::format("row {} names no file", row + 1)
                                                  : "it is a URL, and only local files are read";
        return;
      }
      const fs::path path = resolve_path(start_, cell);
      std::optional<Location> file = in_archive_ ? std::nullopt : io::located(path);
      if (index != nullptr && (!file || fs::is_directory(path))) {
        auto match = index->find(cell, in_part);
        if (match.folders < std::min(usual.first, match.cell_folders) ||
            (usual.second && match.extension_differs))
          match.files.clear();
        const auto files = likeliest(std::move(match.files), row, rows.top);
        const auto elsewhere = std::ranges::find_if(files, [&](const ListedFile* other) {
          return fs::path(other->name).replace_extension() != fs::path(files[0]->name).replace_extension();
        });
        if (elsewhere != files.end())
          rows.faults[row] = fmt::format("{}: {} and {}", kSeveralFiles, files[0]->name, (*elsewhere)->name);
        file = files.empty() ? std::nullopt : std::optional(files[0]->location);
      }
      found[row] = file ? 1 : 0;
      rows.files[row] = file.value_or(Location{in_archive_ ? rows.top.parent_path() / cell : path});
    });
    rows.found = std::accumulate(found.begin(), found.end(), std::size_t{0});
    const auto is_unclear = [](const std::string& fault) { return fault.starts_with(kSeveralFiles); };
    if (const auto unclear = std::ranges::count_if(rows.faults, is_unclear);
        4 * static_cast<std::size_t>(unclear) > rows.found) {
      const auto first = std::ranges::find_if(rows.faults, is_unclear);
      throw Error(fmt::format("in row {}, {}; choose with --root or --path-template",
                              first - rows.faults.begin() + 1, *first));
    }
    return rows;
  }

  const io::Table& table_;
  const TablePlace& place_;
  std::vector<std::size_t> named_;
  fs::path start_;
  std::vector<std::size_t> sample_;
  bool in_archive_;
  bool told_;  // which column it is
  std::optional<PathTemplate> template_;
  std::vector<Column> tried_;
};

}  // namespace

std::filesystem::path resolve_path(const std::filesystem::path& folder, std::string_view cell) {
  std::string tidy(io::trim(cell));
  std::replace(tidy.begin(), tidy.end(), '\\', '/');
  const bool ascii = std::all_of(cell.begin(), cell.end(), [](unsigned char c) { return c < 0x80; });
  if (ascii && tidy == cell) return folder / cell;
  // macOS stores an accent as a character of its own, and most programs type it as part of the letter.
  for (const auto& name : {std::string(cell), tidy, io::normalised(tidy, io::Form::composed),
                           io::normalised(tidy, io::Form::decomposed)}) {
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored)) return folder / name;
  }
  return folder / tidy;
}

std::optional<RowFiles> find_row_files(const io::Table& table, const TablePlace& place, bool nearby,
                                       const TableOptions& options, const Formats& formats) {
  const bool rooted = !options.root.empty();
  if (rooted && !fs::is_directory(options.root) && !io::is_archive(options.root))
    throw Error(fmt::format("--root: {} is not a folder", options.root.string()));
  const RowFinder finder(table, place, options);
  std::optional<RowFiles> as_written = finder.by_path(formats);
  if (as_written && (!rooted || as_written->found == table.rows())) return as_written;
  if (place.index != nullptr && !rooted) return finder.by_name(*place.index, false);
  if (!nearby && !rooted) return std::nullopt;

  fs::path top = finder.start().lexically_normal();
  if (!top.has_filename()) top = top.parent_path();
  for (int up = 0;
       up <= (rooted || place.file.empty() ? 0 : kMostLevelsUp) && (rooted || !is_common_ground(top));
       ++up, top = top.parent_path()) {
    const Listing listing = list_files({&top, 1}, formats);
    const FileIndex index(listing);
    std::optional<RowFiles> rows = index.empty() ? std::nullopt : finder.by_name(index, !rooted);
    if (rows && (!as_written || rows->found >= as_written->found)) return rows;
    if (std::ranges::any_of(listing.files,
                            [](const ListedFile& file) { return file.music >= Music::notation; }) ||
        !is_part_of_parent(top))
      break;
  }
  return as_written;
}

}  // namespace oddnote::dataset
