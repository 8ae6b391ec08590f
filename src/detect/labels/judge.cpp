// The two ways to a ranking: from features, and from a user's own probabilities.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "detect/labels/flagging.hpp"
#include "detect/labels/paper/paper.hpp"
#include "detect/labels/whole_labels.hpp"
#include "linalg/layout.hpp"
#include "oddnote/error.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

void check_probabilities(const LabelledRows& rows, const Matrix& probabilities) {
  for (const float value : probabilities.values) {
    if (!(value >= 0 && value <= 1)) throw Error(fmt::format("a probability is {}, outside 0 to 1", value));
  }
  for (const Claim& claim : rows.claims) {
    if (claim.item >= rows.features.rows || claim.label >= rows.features.columns)
      throw Error("the probabilities need a row for each item and a column for each label");
  }
}

// Their logarithms are the only classifier. It takes the place of the centres.
void rank_by_probabilities(const Matrix& probabilities, std::uint64_t seed, Ranking& ranking) {
  const Examples& examples = ranking.examples;
  const auto chance = [&](std::size_t e, std::size_t label) {
    return probabilities(examples.item[e], examples.given_label[label]);
  };
  std::vector<Near> rivals(examples.size() * Candidates::kRivals);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    const auto likeliest = std::span(rivals).subspan(e * Candidates::kRivals, Candidates::kRivals);
    for (std::uint32_t label = 0; label < examples.label_count(); ++label) {
      if (label != examples.label[e]) keep_nearest(likeliest, {label, -chance(e, label)});
    }
  }
  ranking.candidates = make_candidates(examples, rivals, seed);
  Matrix fit(examples.size(), ranking.candidates.width);
  for (std::size_t k = 0; k < fit.values.size(); ++k)
    fit.values[k] = std::log(chance(k / fit.columns, ranking.candidates.labels[k]) + kLeastChance);
  ranking.classifiers = {{std::move(fit), &LabelParameters::centre_weight}};
  ranking.informative = informative_labels(examples, ranking.candidates, ranking.classifiers, examples.item);
  ranking.strike_uninformative();
}

}  // namespace
}  // namespace labels

Judgements judge_labels(const LabelledRows& rows, const JudgeOptions& options) {
  using namespace labels;
  if (options.method != "auto") return judge_by_paper(rows, options);
  const Normaliser normalise(rows.features, options.seed);
  const std::string reason = why_unjudged(rows.features, normalise);
  if (normalise.width() == 0) return unjudged(rows, reason);
  Examples examples = make_examples(rows);
  if (examples.size() == 0) {
    Judgements result = unjudged(rows, reason);
    result.map = lay_out_in_plane(plain_view(normalise(rows.features), {}), options.seed);
    return result;
  }
  const Ranking ranking = rank_claims(rows, normalise, std::move(examples), options.seed);
  Judgements result = unjudged(rows, reason);
  flag_claims(rows, ranking, options, result);
  return result;
}

Judgements judge_probabilities(const LabelledRows& rows, const JudgeOptions& options) {
  using namespace labels;
  const Matrix probabilities = rows.features.tile(0, rows.features.rows);
  check_probabilities(rows, probabilities);
  LabelledRows own{rows.features, rows.claims, rows.features.columns, {}, {},
                   rows.rejected, {},          rows.parameters};
  own.parameters.centre_weight = 1;
  Judgements result = unjudged(own, "there is no other label");
  Ranking ranking{make_examples(own, 1)};
  if (ranking.examples.label_count() < 2) return result;
  rank_by_probabilities(probabilities, options.seed, ranking);
  flag_claims(own, ranking, options, result);
  return result;
}

}  // namespace oddnote::detect
