#include "oddnote/evaluate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "evaluate/groups/experiments.hpp"
#include "evaluate/label_experiments.hpp"
#include "evaluate/subject.hpp"
#include "evaluate/truth.hpp"
#include "oddnote/oddnote.hpp"

namespace oddnote {
namespace evaluating {
namespace {

constexpr int kMostRuns = 1000;

void check_evaluate_options(const EvaluateOptions& options) {
  scanning::check_options(options.scan);
  if (options.runs && (*options.runs < 1 || *options.runs > kMostRuns)) {
    throw Error(fmt::format("the number of runs must be from 1 to {}", kMostRuns));
  }
}

std::size_t count_marked(const std::vector<bool>& marks) {
  return std::count(marks.begin(), marks.end(), true);
}

// Looks for the known faults, and then takes them out.
void use_truth(std::vector<Subject>& subjects, const Truth& truth, const EvaluateOptions& options,
               Evaluation& evaluation) {
  bool used = false;
  for (Subject& subject : subjects) {
    const std::vector<bool> mislabelled = truth.mislabelled(subject);
    const std::vector<bool> faulty = truth.faulty(subject);
    if (count_marked(mislabelled) > 0) find_known_faults(subject, mislabelled, options.scan, evaluation);
    if (count_marked(faulty) == 0) continue;
    used = true;
    subject = without_items(subject, faulty);
    evaluation.notes.push_back(fmt::format("{}: left out {} before planting and counting false alarms.",
                                           subject.name, counted(count_marked(faulty), "known fault")));
  }
  if (!used)
    throw Error(
        fmt::format("no wrong label or damage in {} names an item of the input", options.truth.string()));
}

void run_experiments(std::vector<Dataset> datasets, const EvaluateOptions& options, Evaluation& evaluation) {
  const Truth truth = options.truth.empty() ? Truth() : Truth(options.truth, evaluation.notes);
  std::vector<Subject> subjects;
  for (Dataset& dataset : datasets) {
    for (Subject& subject : load_subjects(std::move(dataset), options.scan, evaluation.notes)) {
      subjects.push_back(std::move(subject));
    }
  }
  if (!options.truth.empty()) use_truth(subjects, truth, options, evaluation);

  const auto known_tables = std::ssize(evaluation.tables);
  for (const Subject& subject : subjects) find_planted_faults(subject, options, evaluation);
  // Into the paper's order.
  std::rotate(evaluation.tables.begin(), evaluation.tables.begin() + known_tables, evaluation.tables.end());

  std::vector<NamedGroups> groups;
  for (const Subject& subject : subjects) {
    count_false_alarms(subject, options.scan, evaluation);
    const scanning::Part& part = subject.part();
    if (part.has_sequences())
      groups.push_back({subject.name, {part.sequences, part.claims, part.labels.size()}});
  }
  if (!groups.empty()) run_group_experiments(groups, options, evaluation);
}

// An input goes by the last part of its path, unless another would have the same name.
void shorten_names(std::vector<Dataset>& datasets) {
  std::vector<std::string> names;
  for (const Dataset& dataset : datasets) {
    const std::filesystem::path path(dataset.name);
    names.push_back((path.has_filename() ? path : path.parent_path()).filename().string());
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty() && std::ranges::count(names, names[i]) == 1) datasets[i].name = names[i];
    if (datasets[i].name.empty()) datasets[i].name = fmt::format("input {}", i + 1);
  }
}

}  // namespace
}  // namespace evaluating

Evaluation evaluate(std::vector<Dataset> datasets, const EvaluateOptions& options) {
  evaluating::check_evaluate_options(options);
  if (datasets.empty()) throw Error("there is no input to evaluate");
  if (options.scan.table.probabilities) {
    throw Error(
        "probabilities come from a model of the labels as they are, so faults cannot be planted in them");
  }
  evaluating::shorten_names(datasets);
  Evaluation evaluation;
  run_with(options.scan.threads, options.scan.monitor,
           [&] { evaluating::run_experiments(std::move(datasets), options, evaluation); });
  evaluation.notes.push_back(fmt::format("Made by oddnote {} with seed {}.", version(), options.scan.seed));
  return evaluation;
}

Evaluation evaluate(std::span<const std::filesystem::path> inputs, const EvaluateOptions& options) {
  std::vector<Dataset> datasets;
  for (const std::filesystem::path& input : inputs) datasets.push_back(read_dataset(input, options.scan));
  return evaluate(std::move(datasets), options);
}

}  // namespace oddnote
