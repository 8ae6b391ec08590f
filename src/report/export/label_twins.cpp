#include "report/export/label_twins.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "dataset/column_names.hpp"
#include "dataset/label_cells.hpp"
#include "io/cell_list.hpp"
#include "io/text.hpp"

namespace oddnote::report {
namespace {

// Under a name like `target`, this share of the rows may differ: they are the very errors to be mended.
constexpr double kMostExceptions = 0.1;

using dataset::mentions;

// In a small collection, each label may happen to have one rate or one licence. Those are facts about the
// item.
bool is_about_item(const std::string& name) {
  return mentions(name, {"samplerate", "bitrate",  "duration", "length",    "seconds",    "channel", "year",
                         "date",       "licen",    "source",   "annotator", "confidence", "format",  "folder",
                         "path",       "original", "comment",  "artist",    "speaker",    "album"});
}

std::optional<LabelTwin> as_twin(const io::Table& table, const Source& source, std::size_t column,
                                 const std::vector<std::vector<std::string>>& labels,
                                 double most_exceptions) {
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  std::size_t pairs = 0, variants = 0;
  const double allowed = most_exceptions * static_cast<double>(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto values = io::cell_values(table.cell(row, column), source.label_separator);
    if (values.size() != labels[row].size()) {
      variants += labels[row].empty() ? 0 : 1;
    } else {
      for (std::size_t i = 0; i < values.size(); ++i, ++pairs) {
        auto& own = counts[labels[row][i]];
        variants += ++own[values[i]] == 1 && own.size() > 1 ? 1 : 0;
      }
    }
    if (static_cast<double>(variants) > allowed) return std::nullopt;
  }
  LabelTwin twin{column};
  std::set<std::string> values;
  std::size_t agreeing = 0;
  for (const auto& [label, own] : counts) {
    const auto& [value, count] =
        *std::ranges::max_element(own, {}, [](const auto& entry) { return entry.second; });
    values.insert(twin.value_of[label] = value);
    agreeing += count;
  }
  // Where nearly every row has a label of its own, any column would pass.
  const bool telling =
      counts.size() > 1 &&
      (most_exceptions > 0 || pairs >= counts.size() + std::max<std::size_t>(2, counts.size() / 2));
  if (!telling || values.size() < counts.size() || static_cast<double>(pairs - agreeing) > allowed)
    return std::nullopt;
  return twin;
}

}  // namespace

std::vector<LabelTwin> label_twins(const io::Table& table, const Source& source) {
  std::vector<std::vector<std::string>> labels(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row)
    labels[row] = dataset::labels_in_row(table, source, row);
  const std::array roles = {source.id_column, source.path_column, source.label_column, source.split_column};
  const std::string own =
      source.label_column ? io::spelling_key(table.header()[*source.label_column]) : "label";
  std::vector<LabelTwin> twins;
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string name = io::spelling_key(table.header()[column]);
    if (std::ranges::count(roles, column) + std::ranges::count(source.group_columns, column) +
            std::ranges::count(source.indicator_columns, column) >
        0)
      continue;
    const bool named_for_it =
        mentions(name, {own, "label", "class", "target", "category"}) || own.starts_with(name);
    const bool is_record =
        mentions(name, {"original", "old", "pred", "true", "raw", "vote"}) && !mentions(own, {"original"});
    if (is_record || (!named_for_it && is_about_item(name))) continue;
    if (auto twin =
            as_twin(table, source, column, labels, named_for_it && !name.empty() ? kMostExceptions : 0))
      twins.push_back(std::move(*twin));
  }
  return twins;
}

}  // namespace oddnote::report
