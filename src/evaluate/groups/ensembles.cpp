// What makes an ensemble good: its diversity, its size, and the number that it was chosen among.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "evaluate/chart.hpp"
#include "evaluate/groups/comparisons.hpp"
#include "evaluate/groups/diversity.hpp"
#include "evaluate/tables.hpp"
#include "stats/summary.hpp"

namespace oddnote::evaluating {
namespace {

constexpr std::size_t kEnsemblesPerGroup = 10;  // as in the paper
constexpr std::size_t kMostPlottedEnsembles = 2000;

// Odd sizes, so that no vote is tied.
constexpr std::array<std::size_t, 5> kEnsembleSizes = {5, 11, 25, 51, 101};
constexpr std::array<std::size_t, 4> kEnsembleCounts = {1, 10, 50, 200};

// The paper's measure of quality, under both readings of F1, and then that of the vote itself.
constexpr std::array kQualityNames = {"mean macro_f1 of its settings", "mean f1 of its settings",
                                      "macro_f1 of its vote"};

// Each array has an entry for every ensemble.
struct EnsembleSamples {
  std::array<std::vector<double>, kDiversityNames.size()> diversity;
  std::array<std::vector<double>, kQualityNames.size()> quality;

  void add(const GroupTrial& trial, const detect::Ensemble& ensemble) {
    const auto measures = diversities(trial.solutions, ensemble);
    for (std::size_t k = 0; k < measures.size(); ++k) diversity[k].push_back(measures[k]);
    for (std::size_t k = 0; k < kF1Metrics.size(); ++k) {
      double sum = 0;
      for (const std::size_t setting : ensemble)
        sum += kF1Metrics[k](trial.counts(trial.solutions.flags(setting)));
      quality[k].push_back(sum / double(ensemble.size()));
    }
    quality.back().push_back(trial.counts(trial.solutions.majority(ensemble)).macro_f1());
  }
};

// Easy groups have both good and uniform ensembles. With each group's mean taken out, what is left is what
// bears on the choice among one group's ensembles.
EnsembleSamples within_groups(EnsembleSamples samples) {
  const auto centre = [](std::vector<double>& values) {
    for (std::size_t start = 0; start < values.size(); start += kEnsemblesPerGroup) {
      const auto group = std::span(values).subspan(start, kEnsemblesPerGroup);
      const double first = group.front();
      for (double& value : group) value -= first;  // so that equal values come to exactly 0, and tie in rank
      const double mean = stats::mean(group);
      for (double& value : group) value -= mean;
    }
  };
  std::ranges::for_each(samples.diversity, centre);
  std::ranges::for_each(samples.quality, centre);
  return samples;
}

void add_correlations(const char* among, const EnsembleSamples& samples, Evaluation::Table& table) {
  for (std::size_t k = 0; k < kQualityNames.size(); ++k) {
    for (const auto& [name, correlation] :
         {std::pair("Pearson", &stats::pearson), {"Spearman", &stats::spearman}}) {
      table.rows.push_back({among, kQualityNames[k], name});
      for (const auto& diversity : samples.diversity)
        table.rows.back().push_back(figure(correlation(diversity, samples.quality[k]), 2));
    }
  }
}

void plot_diversities(const EnsembleSamples& samples, Evaluation& evaluation) {
  const std::vector<double>& quality = samples.quality.front();
  for (std::size_t measure = 0; measure < kDiversityNames.size(); ++measure) {
    Series dots{.name = "random ensembles", .joined = false};
    for (std::size_t k = 0; k < quality.size(); k += (quality.size() - 1) / kMostPlottedEnsembles + 1) {
      dots.points.push_back({samples.diversity[measure][k], quality[k]});
    }
    const std::string name = kDiversityNames[measure];
    evaluation.plots.push_back(
        {"diversity-" + name, draw_svg({"Diversity and quality (Bountouridis et al., Figure 2)",
                                        name,
                                        "Mean macro F1 of the settings",
                                        {std::move(dots)}})});
  }
}

// The macro F1 of the ensemble on each input, and last on all together.
std::vector<double> try_shape(std::span<const TrialSet> sets, std::size_t strangers,
                              detect::EnsembleShape shape, Random random) {
  std::vector<double> values;
  stats::Confusion on_all;
  for (const TrialSet& set : sets) {
    stats::Confusion counts;
    for (const GroupTrial& trial : set.trials[strangers]) {
      counts += trial.counts(trial.solutions.majority(trial.solutions.most_diverse(shape, random)));
    }
    values.push_back(counts.macro_f1());
    on_all += counts;
  }
  values.push_back(on_all.macro_f1());
  return values;
}

}  // namespace

void compare_diversity_measures(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation) {
  EnsembleSamples samples;
  Random random(~seed);
  for (const TrialSet& set : sets) {
    for (const std::size_t group : GroupSplit(set, random).training) {
      check_cancelled();
      const GroupTrial& trial = set.trial(1, 0, group);
      for (std::size_t k = 0; k < kEnsemblesPerGroup; ++k)
        samples.add(trial, trial.solutions.most_diverse({.count = 1}, random));
    }
  }
  Evaluation::Table table{
      "diversity",
      "How an ensemble's diversity correlates with its quality (Bountouridis et al., Table 4)",
      {"among", "quality", "coefficient"}};
  table.header.insert(table.header.end(), kDiversityNames.begin(), kDiversityNames.end());
  add_correlations("all ensembles", samples, table);
  add_correlations("those of one group", within_groups(samples), table);
  add_table(evaluation, std::move(table));
  plot_diversities(samples, evaluation);
}

void compare_ensemble_shapes(std::span<const TrialSet> sets, std::uint64_t seed, Evaluation& evaluation) {
  Evaluation::Table table{
      "ensemble-shapes",
      "The ensemble's macro F1, by its size and the count of ensembles that it is chosen from",
      {"strangers", "count", "size"}};
  for (const TrialSet& set : sets) table.header.push_back(set.name);
  table.header.emplace_back("all together");
  for (std::size_t strangers = 1; strangers <= kMostStrangers; ++strangers) {
    Chart chart{fmt::format("The ensemble's shape, with {} in a group", counted(strangers, "stranger")),
                "Settings in an ensemble", "Macro F1"};
    for (const std::size_t count : kEnsembleCounts) {
      std::array<std::vector<double>, kEnsembleSizes.size()> values;
      parallel_for("trying ensemble shapes", values.size(), [&](std::size_t k) {
        values[k] =
            try_shape(sets, strangers, {kEnsembleSizes[k], count}, Random(~seed, count * values.size() + k));
      });
      Series& series = chart.series.emplace_back(Series{fmt::format("best of {}", count)});
      for (std::size_t k = 0; k < values.size(); ++k) {
        table.rows.push_back(
            {std::to_string(strangers), std::to_string(count), std::to_string(kEnsembleSizes[k])});
        for (const double value : values[k]) table.rows.back().push_back(figure(value));
        series.points.push_back({double(kEnsembleSizes[k]), values[k].back()});
      }
    }
    evaluation.plots.push_back({fmt::format("ensemble-shapes-{}", strangers), draw_svg(chart)});
  }
  add_table(evaluation, std::move(table));
}

}  // namespace oddnote::evaluating
