// A user's own probabilities take the place of the classifiers; the rest of the default method stays.
#include <fmt/format.h>

#include <cmath>

#include "detect/labels/assessment.hpp"
#include "detect/labels/labels.hpp"
#include "oddnote/error.hpp"

namespace oddnote::detect {
namespace labels {
namespace {

constexpr float kProbabilityFloor = 1e-4F;  // a vote or a rounded figure of 0 is not certainty

void check_probabilities(const LabelledRows& rows) {
  const Matrix& probabilities = rows.features;
  for (const float value : probabilities.values) {
    if (!(value >= 0 && value <= 1)) throw Error(fmt::format("a probability is {}, outside 0 to 1", value));
  }
  for (const Claim& claim : rows.claims) {
    if (claim.item >= probabilities.rows || claim.label >= probabilities.columns) {
      throw Error("the probabilities need a row for each item and a column for each label");
    }
  }
}

std::vector<Near> likeliest_rivals(const Examples& examples, const Matrix& probabilities) {
  std::vector<Near> rivals(examples.size() * Candidates::kRivals);
  for (std::size_t e = 0; e < examples.size(); ++e) {
    for (std::uint32_t label = 0; label < examples.label_count(); ++label) {
      if (label == examples.label[e]) continue;
      keep_nearest(std::span(rivals).subspan(e * Candidates::kRivals, Candidates::kRivals),
                   {label, -probabilities(examples.item[e], examples.given_label[label])});
    }
  }
  return rivals;
}

Assessment assess(const Examples& examples, const Matrix& probabilities, std::uint64_t seed) {
  Candidates candidates = make_candidates(examples, likeliest_rivals(examples, probabilities), seed);
  Matrix fit(examples.size(), candidates.width);
  for (std::size_t e = 0; e < fit.rows; ++e) {
    for (std::size_t slot = 0; slot < fit.columns; ++slot) {
      const std::size_t column = examples.given_label[candidates.label(e, slot)];
      fit(e, slot) = std::log(probabilities(examples.item[e], column) + kProbabilityFloor);
    }
  }
  return {examples, std::move(candidates), {{std::move(fit), 1}}, nullptr};
}

}  // namespace
}  // namespace labels

Judgements judge_probabilities(const LabelledRows& rows, const JudgeOptions& options) {
  const Matrix& probabilities = rows.features;
  labels::check_probabilities(rows);
  Judgements result = labels::unjudged(rows.claims.size(), probabilities.columns, "there is no other label");
  const labels::Examples examples =
      labels::make_examples({.features = probabilities, .claims = rows.claims, .rejected = rows.rejected}, 1);
  if (examples.label_count() < 2) return result;
  labels::assess(examples, probabilities, options.seed).deliver({}, options, result);
  return result;
}

}  // namespace oddnote::detect
