#include "evaluate/trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/parallel.hpp"
#include "oddnote/error.hpp"
#include "stats/summary.hpp"

namespace oddnote::evaluating {
namespace {

constexpr int kMostSweptNeighbours = 20;
// In pairs of items that share a label, times features, times trials. A pass over this many takes about a
// second; the sweep makes forty passes.
constexpr double kMostSweptWork = 3e9;
constexpr double kMostNeighbourWork = 100 * kMostSweptWork;

double neighbour_work(const scanning::Part& part, std::size_t trials) {
  std::vector<double> sizes(part.labels.size());
  for (const Claim& claim : part.claims) sizes[claim.label] += 1;
  double pairs = 0;
  for (const double size : sizes) pairs += size * size;
  return pairs * static_cast<double>(part.features.columns * trials);
}

// Judges trial after trial in a copy of a view's part.
class TrialRunner {
 public:
  TrialRunner(const Subject::View& view, const std::vector<Trial>& trials, const Options& options)
      : view_(view), trials_(trials), options_(options), part_(view.part) {}

  Outcome run(const std::string& method) {
    if (method != "knn" && method != "lof") return run_as(method, method);
    const double work = neighbour_work(view_.part, trials_.size());
    if (work > kMostNeighbourWork)
      throw Error("it compares every two items of a label, which would take too long");
    const std::vector<bool>& wrong = trials_[0].wrong;
    if (work > kMostSweptWork || std::count(wrong.begin(), wrong.end(), true) == 0)
      return run_as(method, method);

    Outcome best;
    for (int k = 1; k <= kMostSweptNeighbours; ++k) {
      Outcome outcome = run_as(method, fmt::format("{}:{}", method, k));
      if (k == 1 || stats::mean(outcome.aucs) > stats::mean(best.aucs)) best = std::move(outcome);
    }
    return best;
  }

 private:
  Outcome run_as(const std::string& method, const std::string& setting) {
    JudgeOptions judging{setting, options_.seed};
    if (method == options_.method) judging.threshold = options_.threshold;
    Outcome outcome{setting, view_.features};
    for (const Trial& trial : trials_) {
      check_cancelled();
      part_.claims = trial.claims;
      record(scanning::judge_part(part_, judging).claims, trial, outcome);
    }
    return outcome;
  }

  void record(const std::vector<Judgement>& judgements, const Trial& trial, Outcome& outcome) const {
    stats::Confusion& counts = outcome.counts.emplace_back();
    for (std::size_t i = 0; i < judgements.size(); ++i) {
      const Judgement& judgement = judgements[i];
      outcome.scores.push_back(judgement.score.value_or(std::numeric_limits<double>::lowest()));
      outcome.flagged.push_back(judgement.flagged);
      outcome.wrong.push_back(trial.wrong[i]);
      outcome.suggests = outcome.suggests || !judgement.suggestions.empty();
      counts.add(judgement.flagged, trial.wrong[i]);
      if (judgement.flagged && trial.wrong[i] && !judgement.suggestions.empty() &&
          judgement.suggestions[0].label == view_.part.claims[i].label) {
        ++outcome.restored;
      }
    }
    outcome.aucs.push_back(stats::auc(std::span(outcome.scores).last(judgements.size()), trial.wrong));
  }

  const Subject::View& view_;
  const std::vector<Trial>& trials_;
  const Options& options_;
  scanning::Part part_;
};

}  // namespace

std::vector<Outcome> run_trials(const Subject& subject, const std::vector<Trial>& trials,
                                const Options& options, std::vector<std::string>& notes) {
  std::vector<Outcome> outcomes;
  for (const Subject::View& view : subject.views) {
    TrialRunner runner(view, trials, options);
    for (const std::string& method : view.methods) {
      begin_stage(fmt::format("Trying {}", method));
      try {
        outcomes.push_back(runner.run(method));
      } catch (const Error& error) {
        const std::string note = fmt::format("{}: left out {}: {}.", subject.name, method, error.what());
        if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
      }
    }
  }
  return outcomes;
}

}  // namespace oddnote::evaluating
