// A scan: the analysis of a collection, its comparison with references and a baseline, and its index.
#include <algorithm>
#include <set>

#include "core/free_memory.hpp"
#include "core/parallel.hpp"
#include "dataset/account.hpp"
#include "dataset/walk.hpp"
#include "index/open.hpp"
#include "index/references.hpp"
#include "oddnote/oddnote.hpp"
#include "report/inputs.hpp"
#include "report/write.hpp"
#include "scan/audit.hpp"
#include "scan/baseline.hpp"
#include "scan/gates.hpp"
#include "scan/option_words.hpp"

namespace oddnote {
namespace indexing {
namespace {

scanning::Baseline read_baseline(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto file = std::filesystem::is_directory(path, ignored) ? path / "report.json" : path;
  try {
    return scanning::Baseline(read_report(file));
  } catch (const Error& error) {
    throw Error(std::string("--baseline: ") + error.what());
  }
}

// Neither the report nor an export may be written over these.
void add_files_read(const Options& options, std::span<const Reference> references, Source& source) {
  for (const auto& file : options.also_read) source.also_read.push_back(std::filesystem::absolute(file));
  for (const auto& path : options.against) {
    if (const auto report = report_named(path))
      source.also_read.push_back(std::filesystem::absolute(*report));
  }
  for (const Reference& reference : references) {
    const Source& other = reference.index->head.source;
    if (!other.path.empty()) source.also_read.push_back(other.path);
    for (const Source& part : other.parts) source.also_read.push_back(part.path);
  }
}

// Whether many entries should wait on the disk while their labels are judged. That pays for rows or brief
// clips. The judges of pieces need their notes, and long recordings dwarf what the judging of features takes.
bool makes_room_on_disk(const scanning::Analysis& analysis) {
  constexpr double kLongestMeanSeconds = 10;
  double seconds = 0;
  for (const Entry& entry : analysis.entries) {
    if (entry.item.within.bytes || entry.content.is_notation() || entry.content.chromagram) return false;
    if (entry.content.clip) seconds += entry.content.clip->info.seconds;
  }
  return seconds <= kLongestMeanSeconds * analysis.entries.size();
}

Report scan_collection(Dataset dataset, const Options& options) {
  scanning::check_options(options);
  const auto baseline =
      options.baseline.empty() ? std::nullopt : std::optional(read_baseline(options.baseline));
  const std::vector<Reference> references = open_references(options);
  Report head{dataset.name, dataset.source};
  std::vector<std::string> account = dataset::account_of(dataset);
  Inventory inventory(dataset, options);

  const bool many = dataset.items.size() >= scanning::kManyEntries;
  if (many) return_free_memory();
  const bool is_folder = dataset.form == Dataset::Form::folder;
  scanning::Contents contents = scanning::read_for_analysis(std::move(dataset), options);
  if (many) return_free_memory();
  const std::size_t all_items = contents.items.size();
  if (is_folder) leave_out_references(references, contents);
  const bool whole = contents.items.size() == all_items;
  scanning::Analysis analysis = scanning::collect(std::move(contents), options);
  scanning::GateInputs gate = scanning::gate_inputs(analysis.entries);
  gate.reference = !references.empty();
  gate.splits |= std::ranges::count(analysis.remarks.findings, Kind::leak, &Finding::kind) > 0;
  analysis.remarks.add({{}, scanning::check_gate(options, gate)});

  if (many) return_free_memory();
  scanning::find_damage_and_repeats(analysis, options);
  scanning::find_families(analysis, options);
  Contamination contamination = find_contamination(references, analysis);
  analysis.remarks.add({std::move(contamination.findings)});
  scanning::prepare_judging(analysis, options);
  const bool to_disk = many && makes_room_on_disk(analysis);
  scanning::Survey survey(analysis, options);
  auto shard = std::make_shared<Shard>(std::move(analysis), std::move(inventory));
  if (std::shared_ptr<Shard> moved = to_disk ? shard->on_disk() : nullptr) {
    shard = std::move(moved);
    return_free_memory();
  }
  survey.entry_at = shard->entry_at();
  survey.with_id = [&](std::string_view id) { return shard->with_id(id); };
  std::vector<scanning::Learned> learned;
  Report report = scanning::audit(survey, options, learned);

  const std::set<std::string> shared(contamination.shared_files.begin(), contamination.shared_files.end());
  for (ItemResult& item : report.items) item.in_reference = shared.contains(item.id);
  report.references = std::move(contamination.results);
  if (baseline) baseline->mark_new(report);
  report.failed = survey.selection.fails_on(report.findings);
  report.input = head.input;
  report.source = head.source;
  add_files_read(options, references, report.source);
  report.account = std::move(account);
  report.method = options.method;
  report.seed = options.seed;
  report.options = scanning::options_in_words(options);
  if (whole) {
    shard->keep(survey.parts, std::move(learned));
    report.index = make_snapshot(std::move(head), options, std::move(shard));
  }
  return report;
}

}  // namespace
}  // namespace indexing

Report scan(Dataset dataset, const Options& options) {
  Report report;
  run_with(options.threads, options.monitor,
           [&] { report = indexing::scan_collection(std::move(dataset), options); });
  return report;
}

// An index of data in memory cannot tell that it is outdated, so it must not outlive its report.
void write_report(const Report& report, const std::filesystem::path& folder) {
  report::refuse_report_folder(report.source, folder);
  std::error_code ignored;
  std::filesystem::remove(folder / dataset::kIndexFile, ignored);
  report::write_files(report, folder);
  if (report.index) indexing::save_index(*report.index, folder);
}

}  // namespace oddnote
