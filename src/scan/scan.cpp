#include <fmt/core.h>

#include "core/parallel.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/audit.hpp"

namespace oddnote {
namespace {

std::vector<std::pair<std::string, std::string>> options_in_words(const Options& options) {
  std::vector<std::pair<std::string, std::string>> words = {
      {"threshold", options.threshold ? fmt::format("{}", *options.threshold) : ""},
      {"features", options.features},
      {"model", options.model},
      {"versions", options.versions ? "true" : ""},
      {"track", options.track ? std::to_string(*options.track) : ""},
      {"root", options.table.root},
      {"path-column", options.table.path_column},
      {"label-column", options.table.label_column},
      {"label-separator", options.table.label_separator},
      {"labels", options.table.labels},
      {"probabilities", options.table.probabilities ? "true" : ""}};
  std::erase_if(words, [](const auto& word) { return word.second.empty(); });
  return words;
}

}  // namespace

Report scan(Dataset dataset, const Options& options) {
  std::string name = dataset.name;
  Source source = dataset.source;
  Report report;
  run_with(options.threads, options.monitor, [&] {
    report = scanning::audit(scanning::load_collection(std::move(dataset), options), options, true);
  });
  report.input = std::move(name);
  report.source = std::move(source);
  report.method = options.method;
  report.seed = options.seed;
  report.options = options_in_words(options);
  report.verdicts = options.verdicts;
  return report;
}

}  // namespace oddnote
