#include "oddnote/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/wording.hpp"
#include "io/file.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"
#include "report/cleaned_table.hpp"

namespace oddnote {
namespace report {
namespace {

using Rows = std::map<std::size_t, std::vector<const Decision*>>;

// The decision that stands for a row of the input. A book of tunes is one row, and changes only if all agree.
const Decision& row_decision(const std::vector<const Decision*>& tunes, std::vector<std::string>& disputed) {
  const auto kept = std::ranges::find_if(tunes, [](const Decision* tune) { return tune->dropped.empty(); });
  if (kept == tunes.end()) return *tunes[0];
  const auto unchanged = std::ranges::find_if(
      tunes, [](const Decision* tune) { return tune->dropped.empty() && !tune->relabelled(); });
  const Decision& chosen = **(unchanged == tunes.end() ? kept : unchanged);
  for (const Decision* tune : tunes) {
    if (!tune->dropped.empty() || tune->review.labels != chosen.review.labels)
      disputed.push_back(tune->item->id);
  }
  return chosen;
}

void refuse_overwriting(const Report& report, const std::filesystem::path& file) {
  std::error_code ignored;
  if (file.filename() == "verdicts.csv") throw Error("verdicts.csv is a name for verdicts; choose another");
  if (!std::filesystem::exists(file, ignored)) return;
  const auto is_file = [&](const std::filesystem::path& other) {
    return std::filesystem::equivalent(file, other, ignored);
  };
  const auto is_labels = [&](const auto& option) {
    return option.first == "labels" && is_file(option.second);
  };
  if (is_file(report.source.path) || std::ranges::any_of(report.items, is_file, &ItemResult::file) ||
      std::ranges::any_of(report.options, is_labels)) {
    throw Error(fmt::format("{} is part of the collection, which an export never overwrites", file.string()));
  }
}

}  // namespace
}  // namespace report

ExportSummary export_clean(const Report& report, const std::filesystem::path& file,
                           const ExportOptions& options) {
  report::refuse_overwriting(report, file);
  ExportSummary summary;
  const std::vector<report::Decision> decisions = report::decide(report, options, summary.notes);
  report::Rows by_row;
  for (const auto& decision : decisions) {
    by_row[decision.item->rows[0]].push_back(&decision);
    ++(decision.dropped.empty() ? summary.kept : summary.dropped);
    summary.relabelled += decision.dropped.empty() && decision.relabelled() ? 1 : 0;
    summary.moved += decision.split == decision.item->split ? 0 : 1;
  }
  const report::Target target{
      report.source, std::filesystem::weakly_canonical(std::filesystem::absolute(file).parent_path()),
      io::lower(file.extension().native()) == ".tsv" ? '\t' : ','};
  if (options.exclusions) {
    io::write_file(file, report::exclusion_list(decisions, target));
    return summary;
  }
  std::vector<std::string> disputed;
  std::vector<const report::Decision*> rows;
  for (const auto& [row, tunes] : by_row) rows.push_back(&report::row_decision(tunes, disputed));
  if (!disputed.empty())
    summary.notes.push_back(fmt::format(
        "These share a file with tunes that stay, so they must be edited there: {}.", listed(disputed, 20)));
  io::write_file(file, report::cleaned_table(rows, target));
  return summary;
}

}  // namespace oddnote
