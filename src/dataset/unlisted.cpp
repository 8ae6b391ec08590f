#include <algorithm>
#include <set>
#include <unordered_set>

#include "dataset/row_files.hpp"
#include "dataset/walk.hpp"

namespace oddnote::dataset {

std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder) {
  std::unordered_set<std::string> named;
  std::set<std::filesystem::path> parents;
  for (const Item& item : items) {
    if (item.file.empty() || !item.within.member.empty()) continue;
    const auto file = item.file.lexically_normal();
    parents.insert(file.parent_path());
    named.insert(file);
  }
  std::erase_if(parents, [&](const auto& parent) { return !is_within(parent, folder); });
  if (parents.empty()) return {};

  // The search starts where the listed paths branch, and goes no deeper than they do.
  const std::filesystem::path top = common_folder(std::array{*parents.begin() / "", *parents.rbegin() / ""});
  std::ptrdiff_t levels = 0;
  for (const auto& parent : parents) levels = std::max(levels, std::distance(parent.begin(), parent.end()));

  std::vector<std::filesystem::path> unlisted;
  for (const auto& file : walk(top, levels - std::distance(top.begin(), top.end()) + 1).files) {
    if (!named.contains(top / file)) unlisted.push_back(top / file);
  }
  return unlisted;
}

}  // namespace oddnote::dataset
