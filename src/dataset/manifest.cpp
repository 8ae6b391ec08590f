#include "dataset/manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "dataset/walk.hpp"
#include "io/table_writer.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::dataset {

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

std::size_t resolve_files(const io::Table& table, std::size_t column, const std::filesystem::path& folder,
                          const std::filesystem::path& root, std::vector<Item>& items) {
  if (!root.empty() && !std::filesystem::is_directory(root))
    throw Error(fmt::format("--root: {} is not a folder", root.string()));
  const std::filesystem::path start = root.empty() ? folder : std::filesystem::canonical(root);
  std::unordered_multimap<std::string, std::string> by_name;
  for (const auto& file : root.empty() ? std::vector<std::string>() : walk(start).files)
    by_name.emplace(std::filesystem::path(file).filename(), file);

  std::size_t existing = 0;
  for (std::size_t row = 0; row < items.size(); ++row) {
    const std::string cell = io::unguard(table.cell(row, column));
    if (io::trim(cell).empty()) {
      items[row].fault = fmt::format("row {} names no file", row + 1);
    } else if (cell.find("://") != std::string_view::npos) {
      items[row].fault = "it is a URL, and only local files are read";
    } else {
      items[row].file = resolve_path(start, by_name.count(cell) == 1 ? by_name.find(cell)->second : cell);
      std::error_code ignored;
      existing += std::filesystem::exists(items[row].file, ignored) ? 1 : 0;
    }
  }
  return existing;
}

void refuse_segments(const io::Table& table, const std::vector<Item>& items) {
  static constexpr std::array<std::string_view, 8> kStarts = {
      "start", "starttime", "startseconds", "startsec", "startms", "begin", "onset", "offset"};
  for (const std::size_t column : table.columns_named(kStarts)) {
    std::unordered_map<std::string_view, std::string_view> starts;
    for (std::size_t row = 0; row < items.size(); ++row) {
      const std::string_view start = table.cell(row, column);
      if (items[row].file.empty() ||
          starts.try_emplace(items[row].file.native(), start).first->second == start)
        continue;
      throw Error(
          fmt::format("its rows name stretches of {} by the column '{}', and oddnote reads whole files; cut "
                      "the stretches into files first",
                      items[row].file.filename().string(), table.header()[column]));
    }
  }
}

std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder) {
  std::unordered_set<std::string> named;
  std::set<std::filesystem::path> parents;
  for (const Item& item : items) {
    if (item.file.empty()) continue;
    const auto file = item.file.lexically_normal();
    parents.insert(file.parent_path());
    named.insert(file);
  }
  std::erase_if(parents, [&](const auto& parent) { return !is_within(parent, folder); });
  if (parents.empty()) return {};

  // The search starts where the listed paths branch, and goes no deeper than they do.
  std::filesystem::path top = *parents.begin();
  while (!is_within(*parents.rbegin(), top)) top = top.parent_path();
  std::ptrdiff_t levels = 0;
  for (const auto& parent : parents) levels = std::max(levels, std::distance(parent.begin(), parent.end()));

  std::vector<std::filesystem::path> unlisted;
  for (const auto& file : walk(top, levels - std::distance(top.begin(), top.end()) + 1).files) {
    if (!named.contains(top / file)) unlisted.push_back(top / file);
  }
  return unlisted;
}

}  // namespace oddnote::dataset
