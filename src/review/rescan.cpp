#include "review/rescan.hpp"

#include "core/parallel.hpp"
#include "dataset/walk.hpp"
#include "scan/option_words.hpp"
#include "verdicts/history.hpp"

namespace oddnote::review {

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

std::optional<Dataset> collection_of_report(const std::filesystem::path& path, Options& options) {
  const std::filesystem::path file = path.filename() == "report.json" ? path : path / "report.json";
  if (!dataset::is_report_file(file)) return std::nullopt;
  const Report report = read_report(file);
  if (dataset::is_within(report.source.path, std::filesystem::canonical(path))) return std::nullopt;
  options = scanning::options_of(report, std::move(options));
  options.verdicts = verdicts::merge(gather_verdicts(file.parent_path()), options.verdicts).verdicts;
  return read_again(report, options);
}

Rescan::~Rescan() {
  cancel();
  if (thread_.joinable()) thread_.join();
}

Rescan::Progress Rescan::progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

void Rescan::start(const Report& report) {
  const std::lock_guard lock(mutex_);
  if (progress_.running) return;
  Options options = scanning::options_of(report);
  progress_ = {.running = true, .stage = "Starting"};
  if (thread_.joinable()) thread_.join();  // it has done all but return
  cancelled_ = false;
  thread_ =
      std::thread([this, options, earlier = Report{report.input, report.source}] { run(earlier, options); });
}

void Rescan::cancel() {
  const std::lock_guard lock(mutex_);
  cancelled_ = true;
}

void Rescan::run(const Report& earlier, Options options) {
  options.monitor.cancelled = [this] { return cancelled_.load(); };
  options.monitor.progress = [this](std::string_view stage, std::size_t done, std::size_t total) {
    const std::lock_guard lock(mutex_);
    progress_ = {true, std::string(stage), done, total};
  };
  std::string error;
  try {
    options.verdicts = gather_verdicts(folder_);
    const Report report = scan(read_again(earlier, options), options);
    run_with(options.threads, options.monitor, [&] { write_report(report, folder_); });
  } catch (const std::exception& failure) {
    if (!cancelled_) error = failure.what();
  }
  const std::lock_guard lock(mutex_);
  progress_ = {.error = std::move(error)};
}

}  // namespace oddnote::review
