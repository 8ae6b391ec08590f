#include <fmt/format.h>

#include "core/parallel.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/audit.hpp"

namespace oddnote {
namespace {

std::vector<std::pair<std::string, std::string>> options_in_words(const Options& options) {
  const auto joined = [](const std::vector<std::string>& list) {
    return fmt::format("{}", fmt::join(list, ","));
  };
  std::vector<std::pair<std::string, std::string>> words = {
      {"threshold", options.threshold ? fmt::format("{}", *options.threshold) : ""},
      {"features", options.features},
      {"model", options.model},
      {"versions", options.versions ? "true" : ""},
      {"versions-by", options.versions_by},
      {"track", options.track ? std::to_string(*options.track) : ""},
      {"root", options.table.root},
      {"path-column", options.table.path_column},
      {"label-column", options.table.label_column},
      {"label-separator", options.table.label_separator},
      {"labels", options.table.labels},
      {"id-column", options.table.id_column},
      {"split-column", options.table.split_column},
      {"group-column", joined(options.table.group_columns)},
      {"path-template", options.table.path_template},
      {"label-from", options.table.label_from},
      {"embeddings", options.table.embeddings},
      {"encoding", options.table.encoding},
      {"select", joined(options.select)},
      {"ignore", joined(options.ignore)},
      {"probabilities", options.table.probabilities ? "true" : ""}};
  std::erase_if(words, [](const auto& word) { return word.second.empty(); });
  return words;
}

}  // namespace

Report scan(Dataset dataset, const Options& options) {
  std::string name = dataset.name;
  Source source = dataset.source;
  for (const auto& file : options.also_read) source.also_read.push_back(std::filesystem::absolute(file));
  Report report;
  run_with(options.threads, options.monitor,
           [&] { report = scanning::audit(scanning::analyse(std::move(dataset), options), options); });
  report.input = std::move(name);
  report.source = std::move(source);
  report.method = options.method;
  report.seed = options.seed;
  report.options = options_in_words(options);
  return report;
}

}  // namespace oddnote
