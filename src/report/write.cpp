#include <fmt/core.h>

#include <array>

#include "core/parallel.hpp"
#include "io/file.hpp"
#include "report/page/page.hpp"
#include "report/stored.hpp"
#include "report/tables.hpp"

namespace oddnote {

void write_report(const Report& report, const std::filesystem::path& folder) {
  using Writer = std::string (*)(const Report&);
  const std::array<std::pair<const char*, Writer>, 4> files = {{{"report.html", report::render_page},
                                                                {"items.csv", report::items_csv},
                                                                {"findings.csv", report::findings_csv},
                                                                {"report.json", report::report_json}}};
  for (const auto& [name, writer] : files) {
    std::error_code ignored;
    if (std::filesystem::equivalent(folder / name, report.source.path, ignored))
      throw Error(
          fmt::format("the report would overwrite its input, {}; choose another folder", report.input));
    if (std::filesystem::is_directory(folder / name, ignored))
      throw Error(fmt::format("cannot write {}: it is a folder", (folder / name).string()));
  }

  // All four are on the disk before the first replaces its predecessor, so a full disk leaves the old report.
  begin_stage("Writing the report");
  std::array<std::optional<io::StagedFile>, files.size()> staged;
  parallel_for(files.size(), [&](std::size_t i) {
    staged.at(i).emplace(folder / files.at(i).first, files.at(i).second(report));
  });
  for (auto& file : staged) file->commit();
}

}  // namespace oddnote
