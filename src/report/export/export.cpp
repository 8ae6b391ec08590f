#include "oddnote/export.hpp"

#include <algorithm>

#include "io/file.hpp"
#include "io/foreign.hpp"
#include "io/location.hpp"
#include "oddnote/error.hpp"
#include "report/export/manifest.hpp"
#include "report/export/plan.hpp"
#include "report/inputs.hpp"

namespace oddnote {
namespace report {
namespace {

namespace fs = std::filesystem;

char delimiter_for(const fs::path& file) { return io::extension_of(file) == ".tsv" ? '\t' : ','; }
bool is_delimited(const fs::path& file) {
  return io::extension_of(file) == ".csv" || io::extension_of(file) == ".tsv";
}
fs::path folder_of(const fs::path& file) { return fs::weakly_canonical(fs::absolute(file).parent_path()); }

// In the input's own format, unless the file's name asks for another than the input's did.
std::string cleaned_table(TablePlan& plan, const fs::path& file, std::vector<std::string>& notes) {
  move_paths(plan, folder_of(file), notes);
  const fs::path& input = plan.source->path;
  if (io::is_workbook(input) && io::extension_of(file) == io::extension_of(input))
    return io::edited_workbook(input, plan.table.rows(), plan.edits);
  std::string bytes = plan.table.edited(plan.edits);
  if (io::is_workbook(input)) return converted(io::Table(std::move(bytes)), delimiter_for(file));
  const bool tabs = plan.table.delimiter() == '\t';
  const bool renamed =
      (input.empty() || is_delimited(input)) && io::extension_of(input) != io::extension_of(file);
  if (!is_delimited(file) || !(plan.table.is_json() || (renamed && tabs != (delimiter_for(file) == '\t'))))
    return bytes;
  return converted(io::Table(std::move(bytes), plan.source->encoding), delimiter_for(file));
}

// Several tables, or splits that no column holds, go into one file only as a manifest. So does Parquet.
bool writes_tables(const Report& report, const fs::path& file, const ExportOptions& options) {
  const Source& source = report.source.parts.size() == 1 ? report.source.parts[0] : report.source;
  if (options.exclusions) return true;
  const auto is_parquet = [](const Source& part) { return io::is_foreign_archive(part.path); };
  if (is_parquet(source) || std::ranges::any_of(source.parts, is_parquet)) return false;
  if (report.source.parts.size() > 1) return !is_delimited(file);
  const auto has_split = [](const ItemResult& item) { return !item.split.empty(); };
  return source.split_column || !options.repair_splits || std::ranges::none_of(report.items, has_split);
}

}  // namespace
}  // namespace report

ExportSummary preview_export(const Report& report, const ExportOptions& options) {
  return report::plan_export(report, options, report::writes_tables(report, "clean.csv", options)).summary;
}

ExportSummary export_clean(const Report& report, const std::filesystem::path& file,
                           const ExportOptions& options) {
  report::refuse_export_target(report, options, file);
  report::Plan plan = report::plan_export(report, options, report::writes_tables(report, file, options));
  ExportSummary& summary = plan.summary;
  const char delimiter = report::delimiter_for(file);
  std::vector<std::pair<std::filesystem::path, std::string>> outputs;
  if (options.exclusions) {
    outputs.emplace_back(file, report::exclusion_list(summary.exclusions, delimiter));
  } else if (plan.tables.empty()) {
    if (report.source.parts.size() > 1 && !io::is_foreign_archive(report.source.parts[0].path) &&
        std::ranges::all_of(report.items, &std::filesystem::path::empty, &ItemResult::file))
      throw Error("the collection is several tables; give --out a folder, and each is written there");
    outputs.emplace_back(
        file, report::new_manifest(plan.decisions, report.source, report::folder_of(file), delimiter));
  }
  for (std::size_t i = 0; i < plan.tables.size() && !options.exclusions; ++i) {
    const auto target = plan.tables.size() == 1
                            ? file
                            : file / plan.tables[i].source->path.lexically_relative(report.source.path);
    report::refuse_export_target(report, options, target);
    outputs.emplace_back(target, report::cleaned_table(plan.tables[i], target, summary.notes));
  }
  for (const auto& [target, bytes] : outputs) report::refuse_false_name(target, bytes);
  for (const auto& [target, bytes] : outputs) io::write_file(target, bytes);

  const auto is_embeddings = [](const auto& option) { return option.first == "embeddings"; };
  if (!summary.exclusions.empty() && std::ranges::any_of(report.options, is_embeddings))
    summary.notes.emplace_back("The embeddings still have the rows that were dropped.");
  summary.notes.erase(std::unique(summary.notes.begin(), summary.notes.end()), summary.notes.end());
  return std::move(summary);
}

}  // namespace oddnote
