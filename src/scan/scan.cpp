#include "core/parallel.hpp"
#include "dataset/account.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/audit.hpp"
#include "scan/option_words.hpp"

namespace oddnote {

Report scan(Dataset dataset, const Options& options) {
  std::string name = dataset.name;
  Source source = dataset.source;
  for (const auto& file : options.also_read) source.also_read.push_back(std::filesystem::absolute(file));
  std::vector<std::string> account = dataset::account_of(dataset);
  Report report;
  run_with(options.threads, options.monitor,
           [&] { report = scanning::audit(scanning::analyse(std::move(dataset), options), options); });
  report.input = std::move(name);
  report.source = std::move(source);
  report.account = std::move(account);
  report.method = options.method;
  report.seed = options.seed;
  report.options = scanning::options_in_words(options);
  return report;
}

}  // namespace oddnote
