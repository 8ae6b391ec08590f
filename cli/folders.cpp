#include "cli/folders.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "oddnote/error.hpp"

namespace oddnote::cli {

void require_writable(const std::filesystem::path& folder) {
  if (folder.empty()) throw Error("--out needs the name of a folder");
  std::filesystem::path existing = std::filesystem::absolute(folder);
  for (std::error_code ignored; !std::filesystem::exists(existing, ignored);)
    existing = existing.parent_path();
  if (!std::filesystem::is_directory(existing))
    throw Error(fmt::format("--out: {} is not a folder", existing.string()));
  if (access(existing.c_str(), W_OK) != 0)
    throw Error(fmt::format("--out: {} cannot be written to", existing.string()));
}

std::filesystem::path report_file(const std::filesystem::path& named) {
  std::error_code ignored;
  std::filesystem::path file = std::filesystem::is_directory(named, ignored) ? named / "report.json" : named;
  if (file.filename() == "report.html") file.replace_extension(".json");
  if (!std::filesystem::is_regular_file(file, ignored))
    throw Error(fmt::format("{} is not the folder of a report: it has no report.json, which a scan writes",
                            named.string()));
  return file;
}

}  // namespace oddnote::cli
