#include "detect/labels/model_average.hpp"

#include <algorithm>
#include <cmath>

#include "core/parallel.hpp"
#include "stats/distributions.hpp"
#include "stats/summary.hpp"

namespace oddnote::detect::labels {
namespace {

// The log of the common factor has a normal prior, taken on a grid. Fitted by scripts/fit/labels.py.
constexpr double kShiftDeviation = 0.9;
constexpr double kShiftStep = 0.25;
constexpr int kShiftSteps = 20;     // to each side
constexpr double kSlipRate = 0.02;  // verdicts that no model need explain: slips, and what a reviewer knows
constexpr double kLeastTellingOdds = 0.15;
constexpr double kReachQuantile = 0.25;
constexpr double kIntervalTail = 0.05;
constexpr double kNegligibleWeight = 1e-4;

// One noise model with one shift of its log-odds.
struct Hypothesis {
  std::size_t model = 0;
  double shift = 0;
  double weight = 0;
  double reach = 0;   ///< the odds down to which the verdicts go
  double errors = 0;  ///< expected among the claims
  double variance = 0;
};

double from_odds(double odds) { return odds / (1 + odds); }

// Verdicts on the top of a list say little of what lies far below, so a shift upwards fades beyond their
// reach.
class ShiftedOdds {
 public:
  ShiftedOdds(double shift, double reach)
      : shift_(shift), factor_(std::exp(shift)), reach_(shift > 0 ? reach : 0) {}

  double factor(double odds) const { return odds >= reach_ ? factor_ : std::exp(shift_ * odds / reach_); }

 private:
  double shift_, factor_, reach_;
};

// Which items get reviewed depends on their scores alone, so the verdicts are a fair test of those scores.
// A batch is one decision however large, and is left out. So is an item that no model would have listed: it
// was looked at for another reason.
Indices telling_verdicts(const Examples& examples, std::span<const std::vector<float>> odds,
                         std::span<const OtherEvidence> others) {
  Indices reviewed = all_below(examples.size());
  std::erase_if(reviewed, [&](std::size_t e) {
    const auto lists = [&](const std::vector<float>& model) { return model[e] > kLeastTellingOdds; };
    return !examples.reviewed(e) || others[e].batch > kDefaultCut || std::ranges::none_of(odds, lists);
  });
  return reviewed;
}

std::vector<Hypothesis> weigh_hypotheses(const Examples& examples, std::span<const NoiseModel> models,
                                         double NoiseModel::*prior, std::span<const std::vector<float>> odds,
                                         std::span<const OtherEvidence> others) {
  const Indices reviewed = telling_verdicts(examples, odds, others);
  std::vector<Hypothesis> all;
  for (std::size_t m = 0; m < models.size(); ++m) {
    std::vector<double> seen;
    for (const std::size_t e : reviewed) seen.push_back(odds[m][e]);
    const double reach = seen.empty() ? 0 : stats::quantile(seen, kReachQuantile);
    for (int step = -kShiftSteps; step <= kShiftSteps; ++step) {
      const double shift = kShiftStep * step;
      double log_weight = std::log(models[m].*prior) - std::pow(shift / kShiftDeviation, 2) / 2;
      for (const std::size_t e : reviewed) {
        const double wrong =
            std::lerp(kSlipRate, 1 - kSlipRate, others[e].combined(from_odds(std::exp(shift) * odds[m][e])));
        log_weight += std::log(examples.rejected(e) ? wrong : 1 - wrong);
      }
      all.push_back({m, shift, log_weight, reach});
    }
  }
  const double most = std::ranges::max(all, {}, &Hypothesis::weight).weight;
  double sum = 0;
  for (Hypothesis& hypothesis : all) sum += hypothesis.weight = std::exp(hypothesis.weight - most);
  for (Hypothesis& hypothesis : all) hypothesis.weight /= sum;
  return all;
}

// Of the number of errors, whose distribution is a mixture of normals.
double error_quantile(std::span<const Hypothesis> hypotheses, double share, double most) {
  double low = 0;
  double high = most;
  for (int round = 0; round < 40; ++round) {
    const double middle = (low + high) / 2;
    double below = 0;
    for (const Hypothesis& h : hypotheses)
      below += h.weight * stats::normal_cdf((middle - h.errors) / std::sqrt(h.variance + 1e-9));
    (below < share ? low : high) = middle;
  }
  return low;
}

ErrorRate error_rate(const Examples& examples, const Matrix& posterior, std::vector<Hypothesis> hypotheses,
                     std::span<const std::vector<float>> odds, std::span<const OtherEvidence> others) {
  Indices open = all_below(examples.size());
  const double claims =
      examples.size() - std::erase_if(open, [&](std::size_t e) { return examples.rejected(e); });
  std::erase_if(open, [&](std::size_t e) { return examples.confirmed(e); });
  parallel_for(hypotheses.size(), [&](std::size_t k) {
    Hypothesis& hypothesis = hypotheses[k];
    if (hypothesis.weight < kNegligibleWeight) return;
    const ShiftedOdds shifted(hypothesis.shift, hypothesis.reach);
    for (const std::size_t e : open) {
      const double own = odds[hypothesis.model][e];
      const double wrong = others[e].combined(from_odds(shifted.factor(own) * own));
      hypothesis.errors += wrong;
      hypothesis.variance += wrong * (1 - wrong);
    }
  });
  const std::vector<float> alone = row_sums(posterior);
  double errors = 0;
  for (const std::size_t e : open) errors += others[e].combined(alone[e]);
  return {errors / claims, std::min(errors, error_quantile(hypotheses, kIntervalTail, claims)) / claims,
          std::max(errors, error_quantile(hypotheses, 1 - kIntervalTail, claims)) / claims};
}

Matrix mix_models(std::span<const NoiseModel> models, std::span<const std::vector<float>> odds,
                  std::span<const Hypothesis> hypotheses) {
  Matrix posterior(models[0].odds.rows, models[0].odds.columns);
  for (std::size_t m = 0; m < models.size(); ++m) {
    double weight = 0;
    double shift = 0;
    double reach = 0;
    for (const Hypothesis& hypothesis : hypotheses) {
      if (hypothesis.model != m) continue;
      reach = hypothesis.reach;
      weight += hypothesis.weight;
      shift += hypothesis.weight * hypothesis.shift;
    }
    if (weight == 0) continue;
    const ShiftedOdds shifted(shift / weight, reach);
    for (std::size_t e = 0; e < posterior.rows; ++e) {
      const double factor = shifted.factor(odds[m][e]);
      add_scaled(posterior.row(e), models[m].odds.row(e),
                 static_cast<float>(weight * factor / (1 + factor * odds[m][e])));
    }
  }
  return posterior;
}

}  // namespace

// A batch and its members are judged from the same features, so their probabilities do not add up.
double OtherEvidence::combined(double alone) const {
  const double mislabel = std::max<double>(alone, batch);
  return std::min(1.0, mislabel + (1 - mislabel) * outlier);
}

ModelAverage average_models(const Examples& examples, std::span<const NoiseModel> models,
                            std::span<const OtherEvidence> others) {
  std::vector<std::vector<float>> odds;
  for (const NoiseModel& model : models) odds.push_back(row_sums(model.odds));
  const std::vector<Hypothesis> hypotheses =
      weigh_hypotheses(examples, models, &NoiseModel::weight, odds, others);
  std::vector<float> cautious = row_sums(mix_models(
      models, odds, weigh_hypotheses(examples, models, &NoiseModel::cautious_weight, odds, others)));
  Matrix posterior = mix_models(models, odds, hypotheses);
  const ErrorRate rate = error_rate(examples, posterior, hypotheses, odds, others);
  return {std::move(posterior), std::move(cautious), rate};
}

}  // namespace oddnote::detect::labels
