#include "dataset/schema.hpp"

#include <algorithm>
#include <set>

#include "dataset/column_names.hpp"
#include "dataset/label_cells.hpp"
#include "dataset/splits.hpp"
#include "io/cell_list.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

constexpr std::size_t kJudgedRows = 2000;

// What a sample of a column's filled cells looks like.
struct Cells {
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::set<std::string_view> distinct;

  Cells(const io::Table& table, std::size_t column) {
    for (const std::size_t row : sample_rows(table.rows(), kJudgedRows)) {
      const std::string_view cell = io::trim(table.cell(row, column));
      if (cell.empty()) continue;
      ++filled;
      numbers += io::parse_number(cell) ? 1 : 0;
      distinct.insert(cell);
    }
  }
  bool all_have_digits() const {
    return std::ranges::all_of(distinct,
                               [](auto cell) { return cell.find_first_of("0123456789") != cell.npos; });
  }
  bool are_text() const { return 2 * numbers < filled; }
  bool recur() const { return filled > 0 && 4 * distinct.size() <= 3 * filled; }
};

class SchemaFinder {
 public:
  SchemaFinder(const io::Table& table, Column path, bool of_files, const TableOptions& options)
      : table_(table),
        of_files_(of_files),
        options_(options),
        schema_{.path = path, .label_separator = options.label_separator} {}

  Schema find() {
    if (!of_files_) schema_.sequence = only_column(table_, sequence_columns(table_), "sequence");
    schema_.id = chosen(options_.id_column, "id");
    schema_.split = chosen(options_.split_column, "split");
    schema_.label = chosen(options_.label_column, "label");
    for (const std::string& name : options_.group_columns) {
      if (const Column column = chosen(name, "group"))
        schema_.groups.push_back({table_.header()[*column], *column});
    }
    const bool infers_labels =
        options_.label_column.empty() && (options_.label_from.empty() || options_.label_from == "column");
    if (infers_labels) schema_.label = label_by_name();
    if (options_.id_column.empty()) schema_.id = first_called(table_, {"id", "itemid", "clipid", "trackid"});
    if (!schema_.id && options_.id_column.empty() && table_.is_json())
      schema_.id = first_called(table_, {"key"});
    if (options_.split_column.empty()) schema_.split = split_column();
    if (infers_labels && !schema_.label) schema_.label = label_by_hint();
    if (infers_labels && !schema_.label && of_files_) schema_.indicators = indicator_columns();
    if (schema_.label) read_lists(*schema_.label);
    add_groups();
    demote_shared_id();
    return std::move(schema_);
  }

 private:
  Column chosen(const std::string& name, std::string_view role) const {
    const bool none = name == "none" && std::ranges::count(table_.header(), name) == 0;
    return name.empty() || none ? Column() : chosen_column(table_, name, role);
  }

  std::vector<std::size_t> without_role(std::vector<std::size_t> columns) const {
    std::erase_if(columns, [&](std::size_t column) { return schema_.has_role(column); });
    return columns;
  }

  std::vector<std::size_t> all_columns() const { return without_role(columns_ending(table_, {""})); }

  Column label_by_name() const {
    auto found =
        without_role(columns_called(table_, {"label", "labels", "genre", "genres", "class", "classname",
                                             "group", "category", "family", "tunefamily"}));
    if (found.empty())
      found = without_role(columns_called(table_, {"label", "song", "target", "tag", "tags"}));
    // In a stacked header, `genre_top` is as likely as `genres`.
    if (!found.empty() && table_.header()[found[0]].find('.') != std::string::npos) return {};
    return only_column(table_, found, "label");
  }

  // A name that only hints at labels counts if the cells recur. Of a name and its number, the name is the
  // label.
  Column label_by_hint() const {
    const auto& header = table_.header();
    if (of_files_ && table_.is_json() && header == std::vector<std::string>{"key", "value"}) return 1;
    const Names hints = {"label",      "genre",   "class", "category", "tag",
                         "instrument", "emotion", "word",  "command",  "species",
                         "composer",   "style",   "mood",  "intent",   "scene"};
    std::vector<std::size_t> found = all_columns();
    std::erase_if(found, [&](std::size_t column) {
      return (table_.has_header() && !mentions(header[column], hints)) || !may_hold_labels(column);
    });
    prefer(found, [&](std::size_t column) { return Cells(table_, column).are_text(); });
    prefer(found, [&](std::size_t column) { return Cells(table_, column).distinct.size() > 1; });
    prefer(found, [&](std::size_t column) {
      return mentions(header[column], {"label", "genre", "class", "category"});
    });
    prefer(found, [&](std::size_t column) {
      return !table_.has_header() && !Cells(table_, column).all_have_digits();
    });
    prefer(found, [&](std::size_t column) { return mentions(header[column], {"primary", "main", "top"}); });
    return only_column(table_, found, "label");
  }

  bool may_hold_labels(std::size_t column) const {
    const Cells cells(table_, column);
    const bool whole =
        std::ranges::none_of(cells.distinct, [](auto cell) { return cell.find('.') != cell.npos; });
    const bool lists = cells.filled > 0 && cells.distinct.begin()->starts_with('[');
    const bool pairs = !table_.has_header() && table_.header().size() == 2;
    return (cells.are_text() || (of_files_ && whole)) &&
           (cells.recur() || lists || pairs || mentions(table_.header()[column], {"label"}));
  }

  Column split_column() const {
    const auto named = without_role(columns_called(table_, {"split", "subset", "set", "partition", "fold"}));
    const auto names_splits = [&](std::size_t column) {
      const Cells cells(table_, column);
      return cells.distinct.size() > 1 && std::ranges::all_of(cells.distinct, is_split_name);
    };
    if (named.size() == 1) return named[0];
    // Text is told by its first cell, which spares a wide table of numbers the closer look.
    for (const std::size_t column : named.empty() ? all_columns() : named) {
      if (is_split_name(table_.cell(0, column)) && names_splits(column)) return column;
    }
    return named.empty() ? Column() : named[0];
  }

  // Two flags, such as `verified` and `has_vocals`, are no labels unless they exclude each other.
  std::vector<std::size_t> indicator_columns() const {
    const auto rows = sample_rows(table_.rows(), kJudgedRows);
    std::vector<std::size_t> columns = all_columns();
    std::erase_if(columns, [&](std::size_t column) {
      return Cells(table_, column).filled == 0 || !std::ranges::all_of(rows, [&](std::size_t row) {
               return truth_in(table_.cell(row, column)).has_value();
             });
    });
    std::size_t with_one = 0, with_any = 0;
    for (const std::size_t row : rows) {
      const auto count = std::ranges::count_if(
          columns, [&](std::size_t column) { return *truth_in(table_.cell(row, column)); });
      with_one += count == 1 ? 1 : 0;
      with_any += count > 0 ? 1 : 0;
    }
    const bool labels = columns.size() > 2 ? 2 * with_any >= rows.size()
                                           : columns.size() == 2 && 10 * with_one >= 9 * rows.size();
    return labels ? columns : std::vector<std::size_t>();
  }

  // A mark parts labels if the parts recur, as those of `Folk, World, & Country` do not.
  void read_lists(std::size_t column) {
    const auto rows = sample_rows(table_.rows(), kJudgedRows);
    const std::string name = io::spelling_key(table_.header()[column]);
    const bool plural = name.ends_with("labels") || name.ends_with("tags") || name.ends_with("genres");
    const auto longer = std::ranges::count_if(
        rows, [&](std::size_t row) { return !io::trim(table_.cell(row, column + 1)).empty(); });
    schema_.labels_run_on =
        column + 1 == table_.header().size() && longer > 0 && (plural || 5 * longer >= std::ssize(rows));
    const Cells cells(table_, column);
    for (const char* mark : {";", "|", ","}) {
      if (!schema_.label_separator.empty()) return;
      std::set<std::string> parts;
      std::size_t parted = 0;
      for (const std::string_view cell : cells.distinct) {
        const auto values = io::cell_values(cell, mark);
        parted += values.size() > io::cell_values(cell, "").size() ? 1 : 0;
        parts.insert(values.begin(), values.end());
      }
      if (parted > 0 && cells.are_text() &&
          (plural ? 10 * parted >= cells.distinct.size()
                  : parted > 2 && parts.size() < cells.distinct.size()))
        schema_.label_separator = mark;
    }
  }

  void add_group(const char* name, Names names) {
    const auto columns = columns_called(table_, names);
    for (Schema::Group& group : schema_.groups) {
      if (std::ranges::count(columns, group.column) == 0) continue;
      group.name = name;
      return;
    }
    if (std::ranges::count(options_.group_columns, "none") > 0) return;
    for (const std::size_t column : columns) {
      // One speaker for all, or a column that measures something, is no grouping.
      const Cells cells(table_, column);
      const bool measures = !cells.are_text() && std::ranges::any_of(cells.distinct, [](auto cell) {
        return cell.find('.') != cell.npos && !cell.ends_with(".0");
      });
      if (column == schema_.label || column == schema_.split || column == schema_.path ||
          (std::string_view(name) != "artist" && (cells.distinct.size() < 2 || measures)))
        continue;
      schema_.groups.push_back({name, column});
      return;
    }
  }

  // An id that several files' names begin with is that of the recording that they were cut from.
  bool leads_file_names(std::size_t column) const {
    const auto rows = sample_rows(table_.rows(), kJudgedRows);
    const auto leads = [&](std::size_t row) {
      const std::string_view file = table_.cell(row, *schema_.path), id = table_.cell(row, column);
      const std::string_view name = file.substr(file.rfind('/') + 1);
      return !id.empty() && name.starts_with(id) && name.find_first_of("-_", id.size()) == id.size();
    };
    return schema_.label && std::ranges::all_of(rows, leads) &&
           Cells(table_, column).distinct.size() > 2 * Cells(table_, *schema_.label).distinct.size();
  }

  void add_groups() {
    add_group("artist", {"artist", "artistid", "artistname", "performer"});
    add_group("album", {"album", "albumid", "albumname", "albumtitle", "releaseid"});
    add_group("speaker",
              {"speaker", "speakerid", "speakername", "spkid", "spk", "talker", "clientid", "actor",
               "actorid", "singer", "singerid", "player", "playerid", "drummer", "musician"});
    add_group("uploader",
              {"uploader", "uploaderid", "username", "user", "userid", "recordist", "author", "channelid"});
    add_group("recording", {"recording", "recordingid", "sourcerecording", "srcfile", "sourcefile",
                            "sourceid", "srcid", "videoid", "youtubeid", "ytid"});
    if (!of_files_ || !schema_.path || !options_.group_columns.empty() ||
        std::ranges::count(schema_.groups, "recording", &Schema::Group::name) > 0)
      return;
    for (const std::size_t column : without_role(columns_ending(table_, {"id"}))) {
      if (!leads_file_names(column)) continue;
      schema_.groups.push_back({"recording", column});
      return;
    }
  }

  // A `track_id` that many files share is that of the recording that they were cut from.
  void demote_shared_id() {
    if (!of_files_ || !schema_.id || !options_.id_column.empty() ||
        io::spelling_key(table_.header()[*schema_.id]) == "id")
      return;
    const std::size_t ids = Cells(table_, *schema_.id).distinct.size();
    const std::size_t files =
        schema_.path ? Cells(table_, *schema_.path).distinct.size() : std::min(table_.rows(), kJudgedRows);
    if (10 * ids >= 9 * files) return;
    if (std::ranges::count(schema_.groups, "recording", &Schema::Group::name) == 0)
      schema_.groups.push_back({"recording", *schema_.id});
    schema_.id.reset();
  }

  const io::Table& table_;
  bool of_files_;
  const TableOptions& options_;
  Schema schema_;
};

}  // namespace

bool Schema::has_role(std::size_t column) const {
  return column == id || column == path || column == sequence || column == label || column == split ||
         std::ranges::count(indicators, column) > 0 || std::ranges::count(groups, column, &Group::column) > 0;
}

Source Schema::source() const {
  Source source{.id_column = id,
                .label_column = label,
                .split_column = split,
                .label_separator = label_separator,
                .indicator_columns = indicators,
                .labels_run_on = labels_run_on};
  for (const Group& group : groups) source.group_columns.push_back(group.column);
  return source;
}

std::vector<std::size_t> sequence_columns(const io::Table& table) {
  return columns_called(table, {"sequence", "seq", "tokens", "intervals", "chords"});
}

std::vector<std::size_t> path_columns(const io::Table& table, const TableOptions& options) {
  if (!options.path_column.empty()) return {chosen_column(table, options.path_column, "path")};
  auto columns = columns_called(table, {"path", "file", "filename", "filepath", "fname", "audio", "audiofile",
                                        "audiopath", "audiofilename"});
  only_column(table, columns, "path");
  for (const std::size_t column : columns_ending(table, {"filename", "path"})) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  return columns;
}

Schema find_schema(const io::Table& table, Column path, bool of_files, const TableOptions& options) {
  return SchemaFinder(table, path, of_files, options).find();
}

}  // namespace oddnote::dataset
