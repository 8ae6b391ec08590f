#include <algorithm>
#include <set>
#include <unordered_set>

#include "dataset/row_files.hpp"
#include "dataset/walk.hpp"
#include "io/location.hpp"

namespace oddnote::dataset {

std::vector<std::filesystem::path> unlisted_files(const std::vector<Item>& items,
                                                  const std::filesystem::path& folder) {
  std::unordered_set<std::string> named(items.size());
  std::set<std::filesystem::path> parents;
  std::string last_parent;  // paths are slow to take apart, and rows mostly come folder by folder
  for (const Item& item : items) {
    if (item.file.empty() || !item.within.member.empty()) continue;
    const std::string& file = *named.insert(io::normal_name(item.location())).first;
    const std::string_view parent(file.data(), file.rfind('/') + 1);
    if (!parents.empty() && parent == last_parent) continue;
    parents.insert(std::filesystem::path(file).parent_path());
    last_parent = parent;
  }
  std::erase_if(parents, [&](const auto& parent) { return !is_within(parent, folder); });
  if (parents.empty()) return {};

  // The search starts where the listed paths branch, and goes no deeper than they do.
  const std::filesystem::path top = common_folder(std::array{*parents.begin() / "", *parents.rbegin() / ""});
  std::ptrdiff_t levels = 0;
  for (const auto& parent : parents) levels = std::max(levels, std::distance(parent.begin(), parent.end()));

  std::vector<std::filesystem::path> unlisted;
  const std::string prefix = top / "";
  for (const auto& file : walk(top, levels - std::distance(top.begin(), top.end()) + 1).files) {
    if (!named.contains(prefix + file)) unlisted.push_back(top / file);
  }
  return unlisted;
}

}  // namespace oddnote::dataset
