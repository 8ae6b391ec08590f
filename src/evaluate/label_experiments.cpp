#include "evaluate/label_experiments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "evaluate/chart.hpp"
#include "evaluate/planting.hpp"
#include "evaluate/tables.hpp"
#include "evaluate/trials.hpp"
#include "stats/summary.hpp"

namespace oddnote::evaluating {
namespace {

constexpr int kPlantedRuns = 10;          // as in the paper
constexpr double kRocResolution = 0.002;  // about a pixel

std::string share_cell(std::size_t part, std::size_t whole) {
  return whole == 0 ? "" : figure(static_cast<double>(part) / static_cast<double>(whole));
}

stats::Confusion total_counts(const Outcome& outcome) {
  return stats::confusion(outcome.flagged, outcome.wrong);
}

std::vector<double> per_trial(const Outcome& outcome, double (stats::Confusion::*metric)() const) {
  std::vector<double> values;
  values.reserve(outcome.counts.size());
  for (const stats::Confusion& counts : outcome.counts) values.push_back(std::invoke(metric, counts));
  return values;
}

// Runs in which nothing could be planted are left out.
std::vector<Trial> planted_trials(const scanning::Part& part, const EvaluateOptions& options) {
  std::vector<Trial> trials;
  for (int run = 0; run < options.runs.value_or(kPlantedRuns); ++run) {
    Random random(options.scan.seed, run);
    Trial trial{plant_wrong_labels(part.claims, part.labels.size(), random)};
    for (std::size_t i = 0; i < part.claims.size(); ++i) {
      trial.wrong.push_back(trial.claims[i].label != part.claims[i].label);
    }
    if (std::count(trial.wrong.begin(), trial.wrong.end(), true) > 0) trials.push_back(std::move(trial));
  }
  return trials;
}

void add_planted_table(Evaluation::Table table, const Subject& subject, const std::vector<Outcome>& outcomes,
                       Evaluation& evaluation) {
  table.header = {"input", "features", "method", "precision", "recall", "f1", "f1_sd", "auc", "suggested"};
  for (const Outcome& outcome : outcomes) {
    const std::vector<double> f1 = per_trial(outcome, &stats::Confusion::f1);
    table.rows.push_back(
        {subject.name, outcome.features, outcome.method,
         figure(stats::mean(per_trial(outcome, &stats::Confusion::precision))),
         figure(stats::mean(per_trial(outcome, &stats::Confusion::recall))), figure(stats::mean(f1)),
         f1.size() > 1 ? figure(stats::deviation(f1)) : "", figure(stats::mean(outcome.aucs)),
         !outcome.suggests ? "" : share_cell(outcome.restored, total_counts(outcome).caught)});
  }
  add_table(evaluation, std::move(table));
}

void add_roc_plot(const Subject& subject, const std::vector<Outcome>& outcomes, Evaluation& evaluation) {
  Chart chart{"Planted wrong labels in " + subject.name, "False positive rate", "True positive rate"};
  for (const Outcome& outcome : outcomes) {
    Series& series = chart.series.emplace_back(Series{outcome.method, {{0, 0}}});
    if (subject.views.size() > 1) series.name += fmt::format(" ({})", outcome.features);
    for (const auto [x, y] : stats::roc_curve(outcome.scores, outcome.wrong)) {
      const auto [last_x, last_y] = series.points.back();
      if (x - last_x + y - last_y >= kRocResolution) series.points.push_back({x, y});
    }
    series.points.push_back({1, 1});
  }
  const auto earlier =
      std::ranges::count_if(evaluation.plots, [](const auto& plot) { return plot.name.starts_with("roc"); });
  evaluation.plots.push_back({earlier == 0 ? "roc" : fmt::format("roc-{}", earlier + 1), draw_svg(chart)});
}

// Labels with no known fault and no flag have no row.
void add_rows_by_label(const Subject& subject, const Outcome& outcome, Evaluation::Table& table) {
  const scanning::Part& part = subject.part();
  std::vector<stats::Confusion> by_label(part.labels.size());
  for (std::size_t i = 0; i < part.claims.size(); ++i) {
    by_label[part.claims[i].label].add(outcome.flagged[i], outcome.wrong[i]);
  }
  for (std::size_t label = 0; label < by_label.size(); ++label) {
    const stats::Confusion& counts = by_label[label];
    const std::size_t known = counts.caught + counts.missed;
    const std::size_t flagged = counts.caught + counts.false_alarms;
    if (known + flagged == 0) continue;
    table.rows.push_back({subject.name, outcome.features, outcome.method, part.labels[label],
                          std::to_string(known), std::to_string(flagged), share_cell(counts.caught, flagged),
                          share_cell(counts.caught, known)});
  }
}

}  // namespace

void find_planted_faults(const Subject& subject, const EvaluateOptions& options, Evaluation& evaluation) {
  const std::vector<Trial> trials = planted_trials(subject.part(), options);
  if (trials.empty()) {
    evaluation.notes.push_back(
        fmt::format("{}: nothing is planted, since that takes a label of four items and another of three.",
                    subject.name));
    return;
  }
  const std::vector<Outcome> outcomes = run_trials(subject, trials, options.scan, evaluation.notes);
  add_planted_table({"planted", "Planted wrong labels (Lu et al., Table 1)"}, subject, outcomes, evaluation);
  add_roc_plot(subject, outcomes, evaluation);
  add_planted_table({"planted-mfcc", "Planted wrong labels, MFCCs only (Lu et al., Table 2)"}, subject,
                    run_trials(mfcc_only(subject), trials, options.scan, evaluation.notes), evaluation);
}

void find_known_faults(const Subject& subject, const std::vector<bool>& mislabelled, const Options& options,
                       Evaluation& evaluation) {
  Trial trial{subject.part().claims};
  for (const Claim& claim : trial.claims) trial.wrong.push_back(mislabelled[claim.item]);
  Evaluation::Table overall{
      "known-faults",
      "Known wrong labels (Lu et al., Table 3)",
      {"input", "features", "method", "known", "flagged", "precision", "recall", "f1", "auc"}};
  Evaluation::Table by_label{
      "known-faults-by-label",
      "Known wrong labels, by label (Lu et al., Table 4)",
      {"input", "features", "method", "label", "known", "flagged", "precision", "recall"}};
  for (const Outcome& outcome : run_trials(subject, {trial}, options, evaluation.notes)) {
    const stats::Confusion& counts = outcome.counts[0];
    const std::size_t flagged = counts.caught + counts.false_alarms;
    overall.rows.push_back({subject.name, outcome.features, outcome.method,
                            std::to_string(counts.caught + counts.missed), std::to_string(flagged),
                            share_cell(counts.caught, flagged), figure(counts.recall()), figure(counts.f1()),
                            figure(outcome.aucs[0])});
    if (outcome.method == "robust-logit" || outcome.method == "auto" || outcome.method == options.method) {
      add_rows_by_label(subject, outcome, by_label);
    }
  }
  add_table(evaluation, std::move(overall));
  add_table(evaluation, std::move(by_label));
}

void count_false_alarms(const Subject& subject, const Options& options, Evaluation& evaluation) {
  const std::vector<Claim>& claims = subject.part().claims;
  Evaluation::Table table{"false-alarms",
                          "Flags when nothing is planted",
                          {"input", "features", "method", "items", "flagged", "rate"}};
  for (const Outcome& outcome :
       run_trials(subject, {{claims, std::vector<bool>(claims.size())}}, options, evaluation.notes)) {
    const std::size_t flagged = outcome.counts[0].false_alarms;
    table.rows.push_back({subject.name, outcome.features, outcome.method, std::to_string(claims.size()),
                          std::to_string(flagged), share_cell(flagged, claims.size())});
  }
  add_table(evaluation, std::move(table));
}

}  // namespace oddnote::evaluating
