#include "dataset/manifest.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_set>

#include "dataset/walk.hpp"
#include "io/text.hpp"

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
