#include "scan/collection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/parallel.hpp"
#include "detect/groups/groups.hpp"
#include "detect/groups/paper/paper.hpp"
#include "detect/labels/labels.hpp"
#include "detect/labels/paper/paper.hpp"
#include "oddnote/error.hpp"
#include "scan/load/clip_reader.hpp"
#include "scan/load/contents.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {
namespace {

// Sampling and rounding in the detectors follow this order, and so do not depend on the order of the rows.
void sort_by_content(std::vector<Entry>& entries) {
  const auto key = [](const Entry& e) {
    return std::tie(e.upload, e.item.labels, e.sequence.symbols, e.content, e.item.id);
  };
  std::vector<Entry*> order(entries.size());
  std::transform(entries.begin(), entries.end(), order.begin(), [](Entry& entry) { return &entry; });
  std::sort(order.begin(), order.end(), [&](const Entry* a, const Entry* b) { return key(*a) < key(*b); });
  std::vector<Entry> sorted(entries.size());
  std::transform(order.begin(), order.end(), sorted.begin(), [](Entry* entry) { return std::move(*entry); });
  entries = std::move(sorted);
}

}  // namespace

void check_options(const Options& options) {
  if (options.method != "auto" && !detect::is_paper_label_method(options.method)) {
    try {
      detect::check_paper_method(options.method);
    } catch (const Error& error) {
      throw Error(fmt::format("{}; or auto; or for audio and features robust-logit, kmeans, knn or lof",
                              error.what()));
    }
  }
  feature_set(options);
  if (options.threads < 0) throw Error("the number of threads cannot be negative");
  if (options.track && *options.track < 1) throw Error("tracks are counted from 1");
  if (options.threshold && !std::isfinite(*options.threshold)) throw Error("the threshold must be a number");
  if (options.threshold && options.method == "auto" && (*options.threshold <= 0 || *options.threshold > 1)) {
    throw Error("the threshold is a probability: above 0 and at most 1");
  }
  if (options.table.probabilities && options.method != "auto")
    throw Error("probabilities are judged by the method auto alone");
  if (options.versions && !options.model.empty())
    throw Error("versions are compared by their chords, so a model has no use");
}

Collection load_collection(Dataset dataset, const Options& options, std::vector<Item> uploads) {
  check_options(options);
  if (options.table.probabilities && dataset.form != Dataset::Form::features)
    throw Error("probabilities need a table with a numeric column for each label");
  Options reading = options;
  reading.play_repeats =
      true;  // so that repeats which are marked and repeats which are written out compare as equal
  Collection collection{read_contents(std::move(dataset), reading, std::move(uploads))};
  apply_verdicts(options.verdicts, collection);
  sort_by_content(collection.entries);
  inspect_clips(collection);
  begin_stage("Looking for repeats");
  collection.matches = match_entries(collection.entries, options);
  tie_cohorts(collection);
  collection.parts = make_parts(collection, options);
  return collection;
}

bool method_suits(std::string_view method, const Part& part) {
  return method == "auto" || detect::is_paper_label_method(method) != part.has_sequences();
}

Judgements judge_part(const Part& part, const JudgeOptions& options) {
  if (!method_suits(options.method, part)) {
    throw Error(fmt::format("the method {} is for {}, and the input holds {}", options.method,
                            part.has_sequences() ? "audio and features" : "sequences",
                            part.has_sequences() ? "sequences" : medium_name(part.medium)));
  }
  if (part.claims.empty()) return {};
  if (!part.aligned.empty() && options.method != "auto") {
    return detect::judge_groups_by_paper({part.sequences, part.claims, part.labels.size()}, options,
                                         part.aligned);
  }
  if (part.has_sequences())
    return detect::judge_groups({part.sequences, part.claims, part.labels.size()}, options);
  if (part.probabilities) return detect::judge_probabilities(part.features, part.claims, options);
  return detect::judge_labels({part.features, part.claims, part.labels.size(), part.cohorts}, options);
}

}  // namespace oddnote::scanning
