// Expectation-maximisation on P(claim | features) = sum over labels t of P(t | features) P(claim | true t).
#include "detect/labels/noise_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "stats/distributions.hpp"

namespace oddnote::detect::labels {
namespace {

constexpr double kLowestErrorRate = 1e-4;
constexpr double kHighestErrorRate = 0.45;  // beyond a half, the labels would no longer mean their names
constexpr int kMostRounds = 30;
constexpr double kSettledGain = 2e-5;        // per claim and round
constexpr double kLeastModelWeight = 0.002;  // so that verdicts can overrule the claims

// The rest are fitted by scripts/fit/labels.py.
constexpr double kUsualErrorRate = 0.05;
constexpr double kErrorRateStrength = 200.0;  // claims that the usual rate counts as
constexpr double kUpwardShare = 0.25;  // of that strength, against a higher rate: many errors are easy to see

// Rare errors. A curator removes the plain ones. Those left lie where labels meet, and leave no trace in the
// likelihood; their odds rise with the classifiers' log-odds against the claim, up to a ceiling.
constexpr double kRareErrorRate = 0.002;
constexpr double kRarePrior = -1.5;  // log-odds against errors at random
constexpr double kSubtleCeiling = 0.35;
constexpr double kSubtleSlope = 1.2;
constexpr double kSubtleMidpoint = 2.2;
// Many such items fit no label well, so lying far from their own adds to those log-odds, by at most this
// share.
constexpr double kAtypicalSlope = 1.0;
constexpr double kAtypicalShare = 1.0;
constexpr double kSizeAllowance = 0.5;  // of those log-odds, the most that the labels' sizes may add

// Errors between pairs. A softmax that fits the features badly gains likelihood from them too, but less for
// each error that they uncover.
constexpr double kPairStrength = 10.0;     // claims per true label that errors at random count as
constexpr double kPairStartRate = 0.3;     // from a low rate the fit stays with a vague classifier instead
constexpr double kPairSignificance = 3.3;  // of the gain, by Vuong's test
constexpr double kPairSignificanceSlope = 3.0;
constexpr double kPairYield = 0.4;  // gain for each error
constexpr double kPairYieldSlope = 15.0;

// Labels by ear. A listener errs on the items that sound like the wrong label, so the odds of errors between
// pairs are too low, and too sure. Such labels pile up on a few favourites: undoing the errors evens the
// sizes.
constexpr double kEarPower = 0.6;
constexpr double kEarShift = 1.6;
constexpr double kEarGain = 1.5;
constexpr double kEarEvening = 0.011;  // in the entropy of the labels' sizes
constexpr double kEarEveningSlope = 500.0;
// And a listener confuses many pairs. Errors that are mostly in one come more often from a slip in the
// bookkeeping.
constexpr double kEarTopShare = 0.6;
constexpr double kEarTopShareSlope = 25.0;
constexpr double kEarInOnePair = 0.25;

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
// likelihood is a fair test of whether pairs matter: copies of one odd item are no pattern.
Matrix pair_errors(const Examples& examples, const Candidates& candidates, const NoiseFit& fit) {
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

void update_probabilities(const Examples& examples, NoiseFit& fit, Matrix chances) {
  const Matrix& predicted = fit.probabilities.predicted = fit.calibration.predict();
  Matrix& posterior = fit.probabilities.posterior = std::move(chances);
  std::vector<float>& log_likelihoods = fit.log_likelihoods;
  log_likelihoods.resize(posterior.rows);
  for_tiles(posterior.rows, [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      float sum = 0;
      for (std::size_t slot = 0; slot < posterior.columns; ++slot)
        sum += posterior(e, slot) *= predicted(e, slot);
      for (float& value : posterior.row(e)) value *= 1 / sum;
      log_likelihoods[e] = examples.weight[e] * std::log(sum);
    }
  });
  fit.log_likelihood = -fit.calibration.penalty();
  for (const float value : log_likelihoods) fit.log_likelihood += value;
}

double error_rate_of(const Matrix& posterior) {
  double wrong = 0;
  for (std::size_t e = 0; e < posterior.rows; ++e) wrong += 1 - posterior(e, 0);
  const double shrunk =
      (wrong + kUsualErrorRate * kErrorRateStrength) / (posterior.rows + kErrorRateStrength);
  const double loose = (wrong + kUsualErrorRate * kErrorRateStrength * kUpwardShare) /
                       (posterior.rows + kErrorRateStrength * kUpwardShare);
  return std::clamp(std::max(shrunk, loose), kLowestErrorRate, kHighestErrorRate);
}

// `next_chances` gives P(claim | true label) for the fit so far.
template <class Chances>
void settle(const Examples& examples, NoiseFit& fit, Chances next_chances) {
  for (int round = 0; round < kMostRounds; ++round) {
    const double before = fit.log_likelihood;
    fit.calibration.improve(fit.probabilities);
    update_probabilities(examples, fit, next_chances());
    if (round > 2 && std::abs(fit.log_likelihood - before) < kSettledGain * fit.probabilities.posterior.rows)
      return;
  }
}

Matrix odds_of(const NoiseFit& fit) {
  Matrix odds = fit.probabilities.posterior;
  for (std::size_t e = 0; e < odds.rows; ++e) {
    const float own = std::exchange(odds(e, 0), 0.0F);
    for (float& value : odds.row(e)) value /= own;
  }
  return odds;
}

Matrix with_subtle_errors(const Examples& examples, const Candidates& candidates, const NoiseFit& fit) {
  Matrix odds = odds_of(fit);
  const std::vector<float> shortfalls = fit.calibration.shortfalls();
  for (std::size_t e = 0; e < odds.rows; ++e) {
    const std::span<const float> predicted = fit.probabilities.predicted.row(e);
    const auto lift = [&](std::size_t slot) {
      return predicted[slot] / examples.members[candidates.label(e, slot)].size();
    };
    double others = 0;
    double best_lift = 0;
    for (std::size_t slot = 1; slot < odds.columns; ++slot) {
      others += predicted[slot];
      if (candidates.is_rival(e, slot)) best_lift = std::max<double>(best_lift, lift(slot));
    }
    if (best_lift == 0) continue;
    const double against =
        std::min(std::log(others / predicted[0]), std::log(best_lift / lift(0)) + kSizeAllowance);
    const double atypical = std::min(kAtypicalSlope * shortfalls[e], kAtypicalShare * std::max(against, 0.0));
    const double subtle =
        kSubtleCeiling * stats::logistic(kSubtleSlope * (against + atypical - kSubtleMidpoint));
    add_scaled(odds.row(e).subspan(1), predicted.subspan(1), static_cast<float>(subtle / others));
  }
  return odds;
}

Matrix by_ear(Matrix odds) {
  for (std::size_t e = 0; e < odds.rows; ++e) {
    double sum = 0;
    for (const float value : odds.row(e)) sum += value;
    if (sum == 0) continue;
    const double scale = std::exp(kEarShift + (kEarPower - 1) * std::log(sum));
    for (float& value : odds.row(e)) value = static_cast<float>(value * scale);
  }
  return odds;
}

// How much more even the labels' sizes are by `posterior` than as they were filed.
double evening_of(const Examples& examples, const Candidates& candidates, const Matrix& posterior) {
  std::vector<double> filed(examples.label_count());
  std::vector<double> sizes(examples.label_count());
  for (std::size_t e = 0; e < examples.size(); ++e) {
    if (examples.verdict[e] == Verdict::correction) continue;
    ++filed[examples.label[e]];
    tally(candidates, posterior, {&e, 1}, 1, sizes);
  }
  const auto weighted_log = [](double size) { return size > 0 ? size * std::log(size) : 0; };
  double gain = 0;
  for (std::size_t label = 0; label < sizes.size(); ++label)
    gain += weighted_log(filed[label]) - weighted_log(sizes[label]);
  return gain / examples.size();
}

// Of all errors by `posterior`, the share that the commonest pair of a true and a claimed label has.
double top_pair_share(const Examples& examples, const Candidates& candidates, const Matrix& posterior) {
  double most = 0;
  double all = 1e-9;
  for (const Indices& members : examples.members) {
    std::map<std::size_t, double> errors;
    for (const std::size_t e : members) {
      for (std::size_t slot = 1; slot < candidates.width; ++slot) {
        all += posterior(e, slot);
        most = std::max(most, errors[candidates.label(e, slot)] += posterior(e, slot));
      }
    }
  }
  return most / all;
}

// How much better `fit` predicts the claims than `other`.
struct Advantage {
  Advantage(const Examples& examples, const NoiseFit& fit, const NoiseFit& other) {
    double gain = 0;
    double squares = 1;  // a gain that is slight everywhere is not significant for being steady
    double errors = 1;
    for (std::size_t e = 0; e < examples.size(); ++e) {
      if (examples.verdict[e] == Verdict::correction) continue;
      const double own = fit.log_likelihoods[e] - other.log_likelihoods[e];
      gain += own;
      squares += own * own;
      errors += examples.weight[e] * (1 - fit.probabilities.posterior(e, 0));
    }
    significance = gain / std::sqrt(squares);
    yield = gain / errors;
  }

  double significance;  ///< Vuong's statistic
  double yield;         ///< log-likelihood for each error that `fit` sees
};

}  // namespace

NoiseFit fit_random_errors(const Examples& examples, const Candidates& candidates,
                           std::span<const BaseScores> classifiers) {
  NoiseFit fit{Calibration(examples, candidates, classifiers), kUsualErrorRate};
  if (examples.label_count() == 1) {
    fit.probabilities = {candidates.multiplicity, candidates.multiplicity};
    return fit;
  }
  update_probabilities(examples, fit, random_errors(examples, candidates, fit.error_rate));
  settle(examples, fit, [&] {
    fit.error_rate = error_rate_of(fit.probabilities.posterior);
    return random_errors(examples, candidates, fit.error_rate);
  });
  return fit;
}

std::vector<NoiseModel> fit_noise_models(const Examples& examples, const Candidates& candidates,
                                         const NoiseFit& at_random) {
  if (examples.label_count() == 1) return {{odds_of(at_random), 1, 1}};
  NoiseFit rare = at_random;
  const Matrix rare_chances = random_errors(examples, candidates, kRareErrorRate);
  update_probabilities(examples, rare, rare_chances);
  settle(examples, rare, [&]() -> const Matrix& { return rare_chances; });

  NoiseFit in_pairs = at_random;
  update_probabilities(examples, in_pairs, random_errors(examples, candidates, kPairStartRate));
  settle(examples, in_pairs, [&] {
    in_pairs.error_rate = error_rate_of(in_pairs.probabilities.posterior);
    return pair_errors(examples, candidates, in_pairs);
  });

  const NoiseFit& plain = rare.log_likelihood > at_random.log_likelihood ? rare : at_random;
  const double gain = in_pairs.log_likelihood - plain.log_likelihood;
  const Advantage advantage(examples, in_pairs, plain);
  const double evening = evening_of(examples, candidates, in_pairs.probabilities.posterior);
  using stats::logistic;
  const double pairs = logistic(kPairSignificanceSlope * (advantage.significance - kPairSignificance)) *
                       logistic(kPairYieldSlope * (advantage.yield - kPairYield));
  const double top_share = top_pair_share(examples, candidates, in_pairs.probabilities.posterior);
  const double spread = std::max(kEarInOnePair, logistic(kEarTopShareSlope * (kEarTopShare - top_share)));
  const double piled =
      (1 - pairs) * logistic(gain - kEarGain) * logistic(kEarEveningSlope * (evening - kEarEvening));
  const double rare_share = logistic(rare.log_likelihood - at_random.log_likelihood + kRarePrior);

  std::vector<NoiseModel> models;
  const auto add = [&](Matrix odds, double weight, double cautious) {
    models.push_back({std::move(odds), weight + kLeastModelWeight, cautious + kLeastModelWeight});
  };
  const double rest = 1 - pairs - piled;
  add(odds_of(at_random), rest * (1 - rare_share), (1 - pairs) * (1 - rare_share));
  add(with_subtle_errors(examples, candidates, rare), rest * rare_share, (1 - pairs) * rare_share);
  add(odds_of(in_pairs), pairs + piled * (1 - spread), pairs);
  add(by_ear(odds_of(in_pairs)), piled * spread, 0);
  return models;
}

}  // namespace oddnote::detect::labels
