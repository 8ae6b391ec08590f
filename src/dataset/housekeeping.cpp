// The names of files and folders that are no part of a collection.
#include <algorithm>
#include <array>
#include <cctype>

#include "dataset/walk.hpp"
#include "io/text.hpp"

namespace oddnote::dataset {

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
  static constexpr auto kNames = std::to_array<std::string_view>({"__macosx",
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
                                                                  "$av_asw"});
  const std::string lower = io::lower(name);
  return std::ranges::count(kNames, lower) > 0 || lower.starts_with("@gmt-") || lower.starts_with(".trash") ||
         lower == ".recycle";
}

bool is_report_name(std::string_view name) {
  return name == "verdicts.csv" || std::ranges::count(kReportFiles, name) > 0;
}

bool is_report_file(const std::filesystem::path& file) {
  std::error_code ignored;
  return is_report_name(file.filename().native()) &&
         std::filesystem::exists(file.parent_path() / "report.json", ignored) &&
         std::filesystem::exists(file.parent_path() / "findings.csv", ignored);
}

}  // namespace oddnote::dataset
