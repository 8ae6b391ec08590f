#include "dataset/walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <set>

#include "core/parallel.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

bool is_housekeeping(const std::string& name) {
  static constexpr std::array kNames = {"__macosx", "@eadir", "readme", "license", "licence", "copying"};
  const std::string lower = io::lower(name);
  const bool text = lower.ends_with(".txt");
  // A title may start with an ellipsis; a hidden file starts with one dot.
  return (name.starts_with('.') && !name.starts_with("...")) ||
         std::find(kNames.begin(), kNames.end(), lower.substr(0, lower.size() - (text ? 4 : 0))) !=
             kNames.end();
}

bool is_report(const fs::path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "report.json", ignored) && fs::exists(folder / "findings.csv", ignored);
}

struct Pending {
  std::string prefix;  // below the root, ending in a slash unless empty
  std::size_t depth;
};

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Walk walk(const fs::path& root, std::size_t depth) {
  Walk found;
  std::error_code error;
  const fs::path real_root = fs::canonical(root, error);
  std::set<fs::path> entered;
  // Links wait at the back, so that a folder which is reached both ways is listed under its own name.
  std::deque<Pending> pending = {{"", depth}};
  while (!pending.empty()) {
    check_cancelled();
    const Pending folder = std::move(pending.front());
    pending.pop_front();
    const fs::path real = fs::canonical(root / folder.prefix, error);
    if (!error && !folder.prefix.empty() &&
        (is_within(real_root, real) || is_report(real) || !entered.insert(real).second)) {
      ++found.skipped;
      continue;
    }
    std::set<std::string> links;
    for (fs::directory_iterator at(root / folder.prefix, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
      const std::string name = at->path().filename();
      std::error_code link_error;
      const bool is_folder = at->is_directory(link_error);
      if (is_housekeeping(name) || link_error == std::errc::too_many_symbolic_link_levels) {
        ++found.skipped;
      } else if (!is_folder) {
        found.files.push_back(folder.prefix + name);
      } else if (folder.depth > 1 && at->is_symlink(link_error)) {
        links.insert(name);
      } else if (folder.depth > 1) {
        pending.push_front({folder.prefix + name + '/', folder.depth - 1});
      }
    }
    for (const auto& name : links) pending.push_back({folder.prefix + name + '/', folder.depth - 1});
    if (error)
      found.closed.push_back(fmt::format("{}: {}", (root / folder.prefix).string(), error.message()));
  }
  std::sort(found.files.begin(), found.files.end());
  std::sort(found.closed.begin(), found.closed.end());
  return found;
}

}  // namespace oddnote::dataset
