#include "dataset/walk.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <deque>
#include <set>
#include <unordered_set>

#include "core/parallel.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {
namespace {

namespace fs = std::filesystem;

struct Pending {
  std::string prefix;  // below the root, ending in a slash unless empty
  fs::path real;       // with its links resolved
  std::size_t depth;
};

}  // namespace

bool is_housekeeping(std::string_view name) {
  static constexpr std::array kNames = {"readme", "license", "licence", "copying"};
  const std::string lower = io::lower(name);
  const bool text = lower.ends_with(".txt");
  // A title may start with an ellipsis or a decimal; a hidden file starts with one dot.
  return (name.starts_with('.') && !name.starts_with("...") &&
          !(name.find(' ') != name.npos && std::isdigit(static_cast<unsigned char>(name[1])) != 0)) ||
         std::ranges::count(kNames, lower.substr(0, lower.size() - (text ? 4 : 0))) > 0;
}

bool is_system_folder(std::string_view name) {
  static constexpr std::array kNames = {"__macosx",
                                        "@eadir",
                                        "#recycle",
                                        "@recycle",
                                        "$recycle.bin",
                                        "recycler",
                                        "recycled",
                                        "#snapshot",
                                        "~snapshot",
                                        "@recently-snapshot",
                                        "@sharesnap",
                                        "@sharebin",
                                        "@__thumb",
                                        "@tmp",
                                        "@transcode",
                                        "@synologydrive",
                                        "lost+found",
                                        "system volume information",
                                        "network trash folder",
                                        "temporary items",
                                        "thevolumesettingsfolder",
                                        "__pycache__",
                                        "$av_asw"};
  const std::string lower = io::lower(name);
  return std::ranges::count(kNames, lower) > 0 || lower.starts_with("@gmt-") || lower.starts_with(".trash") ||
         lower == ".recycle";
}

bool is_report_name(std::string_view name) {
  return name == "verdicts.csv" || std::ranges::count(kReportFiles, name) > 0;
}

bool is_report_file(const fs::path& file) {
  std::error_code ignored;
  return is_report_name(file.filename().native()) &&
         fs::exists(file.parent_path() / "report.json", ignored) &&
         fs::exists(file.parent_path() / "findings.csv", ignored);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Walk walk(const fs::path& root, std::size_t depth) {
  Walk found;
  std::error_code error;
  const fs::path real_root = fs::canonical(root, error);
  std::unordered_set<std::string> entered;
  // Links wait at the back, so that a folder which is reached both ways is listed under its own name.
  std::deque<Pending> pending = {{"", real_root, depth}};
  while (!pending.empty()) {
    check_cancelled();
    const Pending folder = std::move(pending.front());
    pending.pop_front();
    if (!folder.prefix.empty() &&
        (is_within(real_root, folder.real) || !entered.insert(folder.real).second)) {
      ++found.skipped;
      continue;
    }
    std::set<std::string> links;
    for (fs::directory_iterator at(root / folder.prefix, error); !error && at != fs::directory_iterator();
         at.increment(error)) {
      const std::string name = at->path().filename();
      std::error_code link_error;
      const bool is_folder = at->is_directory(link_error);
      if (is_folder && is_system_folder(name)) {
        found.system.push_back(folder.prefix + name);
      } else if (is_report_name(name) && is_report_file(at->path())) {
        found.skipped += name == "report.json" ? 1 : 0;
      } else if (is_housekeeping(name) || link_error == std::errc::too_many_symbolic_link_levels) {
        ++found.skipped;
      } else if (!is_folder) {
        found.files.push_back(folder.prefix + name);
      } else if (folder.depth > 1 && at->is_symlink(link_error)) {
        links.insert(name);
      } else if (folder.depth > 1) {
        pending.push_front({folder.prefix + name + '/', folder.real / name, folder.depth - 1});
      }
    }
    for (std::error_code ignored; const auto& name : links)
      pending.push_back(
          {folder.prefix + name + '/', fs::canonical(folder.real / name, ignored), folder.depth - 1});
    if (error)
      found.closed.push_back(fmt::format("{}: {}", (root / folder.prefix).string(), error.message()));
  }
  std::sort(found.files.begin(), found.files.end());
  std::sort(found.system.begin(), found.system.end());
  std::sort(found.closed.begin(), found.closed.end());
  return found;
}

}  // namespace oddnote::dataset
