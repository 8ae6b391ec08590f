#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "dataset/account.hpp"
#include "dataset/label_sources.hpp"
#include "dataset/walk.hpp"
#include "io/cell_list.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 1024;  // the matcher recurses once for each character

std::string folder_on_level(const Item& item, std::span<const fs::path> inputs, std::size_t level) {
  const fs::path file = item.file.empty() ? fs::path(item.id) : item.location().name().lexically_normal();
  const auto input =
      std::ranges::find_if(inputs, [&](const fs::path& folder) { return is_within(file, folder); });
  const fs::path folders =
      (input == inputs.end() ? fs::path(item.id) : file.lexically_relative(*input)).parent_path();
  return level <= static_cast<std::size_t>(std::distance(folders.begin(), folders.end()))
             ? std::next(folders.begin(), static_cast<std::ptrdiff_t>(level) - 1)->string()
             : "";
}

std::regex name_pattern(const std::string& text) {
  try {
    return std::regex(text);
  } catch (const std::regex_error& error) {
    throw Error(fmt::format("--label-from: '{}' is no regular expression ({})", text, error.what()));
  }
}

}  // namespace

void label_as_told(Dataset& dataset, std::span<const fs::path> inputs, const TableOptions& options,
                   const Formats& formats) {
  const std::string& from = options.label_from;
  const std::string argument = from.substr(from.find(':') + 1);
  const double level = io::parse_number(argument).value_or(0);
  if (from.empty()) return;
  if (from.starts_with("folder:") && level >= 1 && level < 1000) {
    for (Item& item : dataset.items)
      item.labels = io::cell_values(folder_on_level(item, inputs, static_cast<std::size_t>(level)),
                                    options.label_separator);
    explain(dataset, Aspect::labels, fmt::format("the folders on level {}", level));
  } else if (from.starts_with("name:") && !argument.empty()) {
    const std::regex pattern = name_pattern(argument);
    for (Item& item : dataset.items) {
      const std::string name = (item.file.empty() ? fs::path(item.id) : item.location().name())
                                   .filename()
                                   .string()
                                   .substr(0, kLongestName);
      std::smatch match;
      std::regex_search(name, match, pattern);
      item.labels = io::cell_values(match.str(pattern.mark_count() > 0 ? 1 : 0), options.label_separator);
    }
    explain(dataset, Aspect::labels, fmt::format("the file names, by {}", argument));
  } else if (!tag_asked_for(from).empty()) {
    read_tags(dataset, options, formats);
    // A score's header is read with its notes.
    const auto is_audio = [&](const Item& item) {
      return item.file.empty() || formats.by_name(item.location().name()) == Music::audio;
    };
    if (!std::ranges::all_of(dataset.items, is_audio)) return;
  } else if (from != "column") {
    throw Error(fmt::format(
        "--label-from: '{}' is none of column, tag:NAME, folder:N (from 1) and name:REGEX", from));
  }
  if (!has_labels(dataset)) throw Error(fmt::format("--label-from {} gives no item a label", from));
}

}  // namespace oddnote::dataset
