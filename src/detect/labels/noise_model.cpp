// Expectation-maximisation on P(claim | features) = sum over labels t of P(t | features) P(claim | true t).
#include "detect/labels/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "detect/labels/calibration.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr double kUsualErrorRate = 0.05;
constexpr double kErrorRateStrength = 200.0;  // claims that the usual rate counts as
constexpr double kUpwardShare = 0.25;  // of that strength, against a higher rate: many errors are easy to see
constexpr double kLowestErrorRate = 1e-4;
constexpr double kHighestErrorRate = 0.45;  // beyond a half, the labels would no longer mean their names
constexpr double kPairStrength = 10.0;      // claims per true label that errors at random count as
constexpr double kPairStartRate = 0.3;      // from a low rate the fit stays with a vague classifier instead
// Errors between pairs must predict the claims better by this log-likelihood, and must uncover this many
// times as many errors. A slight misfit of the softmax can pass the first test in a large collection, but not
// both.
constexpr double kPairGain = 5.0;
constexpr double kPairYield = 1.6;
constexpr double kConfusedRate = 0.4;  // that the `kPairStrength` claims have, once pairs are shown to matter

constexpr int kMostRounds = 30;
constexpr double kSettledGain = 2e-5;  // per claim and round

struct Fit {
  Calibration calibration;
  double error_rate = kUsualErrorRate;
  Probabilities probabilities;
  double log_likelihood = 0;
};

// P(claim | true label) for each slot, when a wrong claim names a label in proportion to its size.
Matrix random_errors(const Examples& examples, const Candidates& candidates, double rate) {
  const double count = examples.label_count();
  Matrix chances(examples.size(), candidates.width);
  for (const Indices& members : examples.members) {
    const double share = static_cast<double>(members.size()) / examples.size();
    const double spread = std::min(rate * count / (count - 1), 2 * kHighestErrorRate);
    for (const std::size_t e : members) {
      std::ranges::fill(chances.row(e), static_cast<float>(spread * share));
      chances(e, 0) += static_cast<float>(1 - spread);
    }
  }
  return chances;
}

// Adds `sign` times the probabilities in `run`, which are consecutive examples, to the count of each true
// label.
void tally(const Candidates& candidates, const Matrix& posterior, std::span<const std::size_t> run,
           double sign, std::vector<double>& counts) {
  for (std::size_t k = run.front() * candidates.width; k < (run.back() + 1) * candidates.width; ++k)
    counts[candidates.labels[k]] += sign * posterior.values[k];
}

// The same, counted for each pair of labels from the other cohorts. Because no cohort counts for itself, the
// likelihood is a fair test of whether pairs matter: one odd artist is no pattern.
Matrix pair_errors(const Examples& examples, const Candidates& candidates, const Fit& fit) {
  const Matrix& posterior = fit.probabilities.posterior;
  Matrix chances = random_errors(examples, candidates, fit.error_rate);
  std::vector<double> totals(examples.label_count());
  for (const Indices& members : examples.members) tally(candidates, posterior, members, 1, totals);
  std::vector<double> counts(examples.label_count());
  std::vector<double> own(examples.label_count());
  for (const Indices& members : examples.members) {
    tally(candidates, posterior, members, 1, counts);
    for (auto begin = members.begin(); begin != members.end();) {
      const auto end = std::find_if(
          begin, members.end(), [&](std::size_t e) { return examples.cohort[e] != examples.cohort[*begin]; });
      tally(candidates, posterior, {begin, end}, 1, own);
      for (std::size_t k = *begin * candidates.width; k < (end[-1] + 1) * candidates.width; ++k) {
        const std::size_t label = candidates.labels[k];
        chances.values[k] = static_cast<float>(
            (std::max(counts[label] - own[label], 0.0) + kPairStrength * chances.values[k]) /
            (totals[label] - own[label] + kPairStrength));
      }
      tally(candidates, posterior, {begin, end}, -1, own);
      begin = end;
    }
    tally(candidates, posterior, members, -1, counts);
  }
  return chances;
}

void update_probabilities(Fit& fit, Matrix chances) {
  const Matrix& predicted = fit.probabilities.predicted = fit.calibration.predict();
  Matrix& posterior = fit.probabilities.posterior = std::move(chances);
  std::vector<float> log_likelihoods(posterior.rows);
  for_tiles(posterior.rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      float sum = 0;
      for (std::size_t slot = 0; slot < posterior.columns; ++slot)
        sum += posterior(e, slot) *= predicted(e, slot);
      for (float& value : posterior.row(e)) value *= 1 / sum;
      log_likelihoods[e] = std::log(sum);
    }
  });
  fit.log_likelihood = -fit.calibration.penalty();
  for (const float value : log_likelihoods) fit.log_likelihood += value;
}

double error_rate_of(const Matrix& posterior, double prior_strength) {
  double wrong = 0;
  for (std::size_t e = 0; e < posterior.rows; ++e) wrong += 1 - posterior(e, 0);
  const double shrunk = (wrong + kUsualErrorRate * prior_strength) / (posterior.rows + prior_strength);
  const double loose = (wrong + kUsualErrorRate * prior_strength * kUpwardShare) /
                       (posterior.rows + prior_strength * kUpwardShare);
  return std::clamp(std::max(shrunk, loose), kLowestErrorRate, kHighestErrorRate);
}

// `next_chances` gives P(claim | true label) for the fit so far.
template <class Chances>
void settle(Fit& fit, Chances next_chances) {
  for (int round = 0; round < kMostRounds; ++round) {
    const double before = fit.log_likelihood;
    fit.calibration.improve(fit.probabilities);
    update_probabilities(fit, next_chances());
    if (round > 2 && std::abs(fit.log_likelihood - before) < kSettledGain * fit.probabilities.posterior.rows)
      return;
  }
}

}  // namespace

Probabilities infer_true_labels(const Examples& examples, const Candidates& candidates,
                                std::span<const BaseScores> classifiers) {
  if (examples.label_count() == 1) return {candidates.multiplicity, candidates.multiplicity};

  const auto settle_at_random = [&](Fit& fit, double prior_strength) {
    settle(fit, [&] {
      fit.error_rate = error_rate_of(fit.probabilities.posterior, prior_strength);
      return random_errors(examples, candidates, fit.error_rate);
    });
  };
  Fit at_random{Calibration(examples, candidates, classifiers)};
  update_probabilities(at_random, random_errors(examples, candidates, kUsualErrorRate));
  settle_at_random(at_random, kErrorRateStrength);
  // On clean labels the prior on the rate costs likelihood, which must not count in favour of pairs.
  Fit unbound = at_random;
  settle_at_random(unbound, 0);

  Fit in_pairs = at_random;
  update_probabilities(in_pairs, random_errors(examples, candidates, kPairStartRate));
  settle(in_pairs, [&] {
    in_pairs.error_rate = error_rate_of(in_pairs.probabilities.posterior, kErrorRateStrength);
    return pair_errors(examples, candidates, in_pairs);
  });

  const double gain = in_pairs.log_likelihood - unbound.log_likelihood;
  const bool pairs_matter = gain > kPairGain && in_pairs.error_rate > kPairYield * at_random.error_rate;
  if (!pairs_matter) return std::move(at_random.probabilities);
  // The fitted rate is then only a lower bound: errors that look like their label leave no trace in the
  // likelihood.
  in_pairs.error_rate = std::max(in_pairs.error_rate, kConfusedRate);
  settle(in_pairs, [&] { return pair_errors(examples, candidates, in_pairs); });
  return std::move(in_pairs.probabilities);
}

}  // namespace oddnote::detect::labels
