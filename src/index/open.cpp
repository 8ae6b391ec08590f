#include "index/open.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/parallel.hpp"
#include "dataset/walk.hpp"
#include "index/index_file.hpp"
#include "index/snapshot.hpp"
#include "oddnote/oddnote.hpp"
#include "report/stored.hpp"
#include "scan/option_words.hpp"
#include "verdicts/history.hpp"

namespace oddnote::indexing {
namespace {

namespace fs = std::filesystem;

// The key of a saved index: the options and inputs that it was built from. Files are checked apart.
std::string purpose_of(const Source& source, const Options& options) {
  std::string text = shaping_options(options) + source.path.native();
  for (const fs::path& input : source.inputs) text += '\0' + input.native();
  for (const Verdict* verdict : verdicts::in_force(options.verdicts)) {
    text += fmt::format("\n{}\t{}\t{}\t{}\t{}\t{}", verdict->id, verdict->label, action_name(verdict->action),
                        verdict->new_label, verdict->content, verdict->kinds);
  }
  return text;
}

std::shared_ptr<const Shard> saved_shard(const fs::path& folder, const Source& source,
                                         const Options& options) {
  const auto bytes = read_index_file(folder / dataset::kIndexFile, purpose_of(source, options));
  return bytes ? std::make_shared<const Shard>(*bytes) : nullptr;
}

// What was handed over in memory has only its index. Files that it listed are read again from there.
std::shared_ptr<Snapshot> from_memory(const fs::path& file, const Report& head, const Options& options) {
  Options as_scanned = scanning::options_of(head);
  as_scanned.verdicts = read_report(file).verdicts;
  const auto shard = saved_shard(file.parent_path(), head.source, as_scanned);
  const auto members = shard ? shard->records.all() : nullptr;
  const auto is_file = [](const Entry& entry) { return !entry.item.file.empty(); };
  if (members && std::ranges::all_of(*members, is_file)) {
    Dataset dataset{.name = head.input};
    for (const Entry& entry : *members) dataset.items.push_back(entry.item);
    return build_index(std::move(dataset), options);
  }
  if (!members || shaping_options(options) != shaping_options(as_scanned))
    throw Error("the collection was handed over in memory, and no index of it fits; scan it again");
  scanning::Contents contents{{members->begin(), members->end()}, shard->features, shard->vocabulary};
  return make_snapshot(head, options, make_shard(scanning::collect(std::move(contents), options), options));
}

std::shared_ptr<const Snapshot> open_report(const fs::path& file, const Report& head, const Options& given) {
  const fs::path folder = file.parent_path();
  Options options = scanning::options_of(head, given);
  options.verdicts = verdicts::merge(gather_verdicts(folder), given.verdicts).verdicts;
  std::shared_ptr<const Shard> shard = saved_shard(folder, head.source, options);
  if (shard && shard->inventory.is_current()) {
    const auto snapshot = make_snapshot(head, std::move(options), std::move(shard));
    // An index of data in memory cannot tell that it is outdated, so only its own scan saves it.
    if (can_read_again(head)) snapshot->folder = fs::absolute(folder);
    return snapshot;
  }
  shard.reset();
  if (!can_read_again(head)) return from_memory(file, head, options);
  const auto snapshot = build_index(read_again(head, options), options);
  snapshot->head.source = head.source;
  // An index for other options or verdicts than the report's own must not push that one out.
  if (given.verdicts.empty() && shaping_options(options) == shaping_options(scanning::options_of(head))) {
    snapshot->folder = fs::absolute(folder);
    save_index(*snapshot, folder);
  }
  return snapshot;
}

}  // namespace

bool can_read_again(const Report& report) {
  return !report.source.path.empty() || !report.source.inputs.empty();
}

Dataset read_again(const Report& report, const Options& options) {
  if (!can_read_again(report))
    throw Error("the collection was handed over in memory, and cannot be read again");
  const Source& source = report.source;
  Dataset dataset = read_dataset(source.inputs.empty() ? std::vector{source.path} : source.inputs, options);
  dataset.name = report.input;
  return dataset;
}

std::string shaping_options(const Options& options) {
  constexpr std::array<std::string_view, 6> kOthers = {"threshold", "prefer", "against",
                                                       "baseline",  "select", "ignore"};
  std::string text = fmt::format("{} {}\n", options.method, options.seed);
  for (const auto& [name, value] : scanning::options_in_words(options)) {
    if (std::ranges::count(kOthers, name) == 0) text += fmt::format("{}={}\n", name, value);
  }
  return text;
}

std::optional<fs::path> report_named(const fs::path& path) {
  const fs::path file = path.filename() == "report.json" ? fs::absolute(path) : path / "report.json";
  return dataset::is_report_file(file) ? std::optional(file) : std::nullopt;
}

std::shared_ptr<const Snapshot> open_index(const fs::path& path, const Options& options) {
  if (const std::optional<fs::path> file = report_named(path)) {
    const Report head = report::read_head(*file);
    if (!dataset::is_within(head.source.path, fs::canonical(path))) return open_report(*file, head, options);
  }
  return build_index(read_dataset(path, options), options);
}

std::shared_ptr<Snapshot> build_index(Dataset dataset, const Options& options) {
  Report head{dataset.name, dataset.source};
  Inventory inventory(dataset, options);
  scanning::Analysis collected =
      scanning::collect(scanning::read_for_analysis(std::move(dataset), options), options);
  return make_snapshot(std::move(head), options,
                       make_shard(std::move(collected), options, std::move(inventory)));
}

void save_index(const Snapshot& snapshot, const fs::path& folder) {
  begin_stage("Saving the index");
  try {
    write_index_file(folder / dataset::kIndexFile, purpose_of(snapshot.head.source, snapshot.options),
                     [&](const FlatWriter::Sink& sink) { snapshot.base->save(sink); });
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is built again when it is needed
  }
}

}  // namespace oddnote::indexing
