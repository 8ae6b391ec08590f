// Lets Python call the detector of wrong labels with its own `LabelParameters`. A trial is ranked once, and
// can then be flagged and reviewed under many parameters.
#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "detect/labels/estimate.hpp"
#include "detect/labels/flagging.hpp"

using namespace oddnote;
using namespace oddnote::detect;

namespace {

struct Trial {
  FeatureRows features;
  std::vector<Claim> claims;
  std::vector<std::size_t> cohorts;
  std::vector<std::vector<std::size_t>> groupings;
  labels::Ranking ranking;

  LabelledRows rows(const LabelParameters& parameters) const {
    return {features, claims, claims.size(), cohorts, groupings, {}, {}, parameters};
  }
};

}  // namespace

extern "C" {

std::size_t parameter_count() { return sizeof(LabelParameters) / sizeof(double); }
void default_parameters(LabelParameters* parameters) { *parameters = {}; }

// `items` has three rows: labels, cohorts, and groups, which are -1 if there are none. The trial is never
// freed.
void* rank_trial(const float* values, std::size_t rows, std::size_t columns, const std::int64_t* items,
                 const LabelParameters* parameters) {
  Matrix features(rows, columns);
  features.values.assign(values, values + rows * columns);
  auto* trial = new Trial{std::move(features)};
  for (std::size_t i = 0; i < rows; ++i) trial->claims.push_back({i, static_cast<std::size_t>(items[i])});
  trial->cohorts.assign(items + rows, items + 2 * rows);
  if (items[2 * rows] >= 0) trial->groupings.emplace_back(items + 2 * rows, items + 3 * rows);
  const LabelledRows all = trial->rows(*parameters);
  trial->ranking =
      labels::rank_claims(all, labels::Normaliser(all.features, 0), labels::make_examples(all), 0);
  trial->ranking.neighbourhood = {};
  return trial;
}

void score_trial(const void* ranked, const LabelParameters* parameters, double* scores) {
  const Trial& trial = *static_cast<const Trial*>(ranked);
  Judgements result = labels::unjudged(trial.rows(*parameters), "");
  labels::flag_claims(trial.rows(*parameters), trial.ranking, {}, result);
  for (const Judgement& claim : result.claims) *scores++ = claim.score.value_or(0);
}

// A reviewer who knows which labels are `wrong` judges the first `count` of the order.
void review_trial(const double* scores, const bool* wrong, std::size_t rows, std::size_t count,
                  std::size_t seed, const LabelParameters* parameters, WrongShare* share) {
  std::vector<ReviewedLabel> all;
  all.reserve(rows);
  for (std::size_t i = 0; i < rows; ++i) all.push_back({.score = scores[i], .lot = Random(seed, i).next()});
  ReviewState review;
  std::vector<double> open;
  for (const std::size_t i : plan_review(all).order) {
    if (review.checks.size() == count) {
      open.push_back(scores[i]);
    } else {
      review.checks.push_back({scores[i], wrong[i]});
      ++(wrong[i] ? review.wrong : review.right);
    }
  }
  *share = estimate_errors(open, review, *parameters).share;
}
}
