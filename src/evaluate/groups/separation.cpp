// How well scorers and whole methods part strangers from members.
#include <algorithm>
#include <utility>

#include "evaluate/groups/comparisons.hpp"
#include "evaluate/tables.hpp"

namespace oddnote::evaluating {
namespace {

// The AUC of `scores_of(trial)`, pooled over the trials.
template <class Scores>
double pooled_auc(std::span<const GroupTrial> trials, Scores scores_of) {
  std::vector<double> scores;
  std::vector<bool> wrong;
  for (const GroupTrial& trial : trials) {
    const std::vector<double>& own = scores_of(trial);
    scores.insert(scores.end(), own.begin(), own.end());
    wrong.insert(wrong.end(), trial.wrong.begin(), trial.wrong.end());
  }
  return stats::auc(scores, wrong);
}

double method_auc(std::span<const GroupTrial> trials, std::size_t method) {
  return pooled_auc(trials, [&](const GroupTrial& trial) { return trial.opinions[method].scores; });
}

std::string percent_cell(double share) { return figure(100 * share, 1); }

void add_clean_groups(const TrialSet& set, std::size_t method, Evaluation::Table& table) {
  const stats::Confusion counts = method_counts(set.trials[0], method);
  const std::size_t items = counts.false_alarms + counts.passed;
  const auto raised = std::ranges::count_if(set.trials[0], [&](const GroupTrial& trial) {
    return trial.counts(trial.opinions[method].flagged).false_alarms > 0;
  });
  table.rows.push_back(
      {set.name, set.methods[method], std::to_string(items), std::to_string(counts.false_alarms),
       figure(double(counts.false_alarms) / double(items)), figure(double(raised) / double(set.groups))});
}

}  // namespace

void compare_scorers(std::span<const TrialSet> sets, Evaluation& evaluation) {
  Evaluation::Table table{
      "scorers", "AUC in percent, one stranger in a group (Bountouridis et al., Table 2)", {"scorer"}};
  for (const std::string_view name : detect::kScorerNames) table.rows.push_back({std::string(name)});
  table.rows.push_back({"auto"});
  for (const TrialSet& set : sets) {
    for (const auto aligner : {align::Aligner::mafft, align::Aligner::progressive}) {
      table.header.push_back(set.name + " " + std::string(aligner_name(aligner)));
      for (std::size_t scorer = 0; scorer < detect::kScorerCount; ++scorer) {
        const double of_similarity = pooled_auc(set.trials[1], [&](const GroupTrial& trial) {
          return (aligner == align::Aligner::mafft ? trial.mafft : trial.progressive)[scorer];
        });
        table.rows[scorer].push_back(percent_cell(1 - of_similarity));
      }
      table.rows.back().push_back(percent_cell(method_auc(set.trials[1], TrialSet::kAuto)));
    }
  }
  add_table(evaluation, std::move(table));
}

void compare_methods(std::span<const TrialSet> sets, Evaluation& evaluation) {
  Evaluation::Table planted{"lone-groups",
                            "Each group judged alone, with strangers",
                            {"input", "strangers", "method", "precision", "recall", "f1", "macro_f1", "auc"}};
  Evaluation::Table clean{"lone-groups-false-alarms",
                          "Each group judged alone, with no stranger",
                          {"input", "method", "items", "flagged", "rate", "groups_with_a_flag"}};
  for (const TrialSet& set : sets) {
    for (std::size_t strangers = 1; strangers <= kMostStrangers; ++strangers) {
      for (std::size_t method = 0; method < set.methods.size(); ++method) {
        const stats::Confusion counts = method_counts(set.trials[strangers], method);
        planted.rows.push_back({set.name, std::to_string(strangers), set.methods[method],
                                figure(counts.precision()), figure(counts.recall()), figure(counts.f1()),
                                figure(counts.macro_f1()),
                                figure(method_auc(set.trials[strangers], method))});
      }
    }
    for (std::size_t method = 0; method < set.methods.size(); ++method) add_clean_groups(set, method, clean);
  }
  add_table(evaluation, std::move(planted));
  add_table(evaluation, std::move(clean));
}

}  // namespace oddnote::evaluating
