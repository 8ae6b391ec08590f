// Lets Python call a copy of the label detector whose constants are variables. detector.py compiles it.
#include <cstdint>
#include <vector>

#include "detect/labels/paper/paper.hpp"

namespace oddnote::detect {
Judgements judge_by_paper(const LabelledRows& /*rows*/, const JudgeOptions& /*options*/) { return {}; }
}  // namespace oddnote::detect

extern "C" {

double* constant(const char* name) {
  const auto found = constants().find(name);
  return found == constants().end() ? nullptr : &found->second;
}

// `items` has four rows: labels, cohorts, groups, and the true labels of those reviewed (else -1).
// `out` gets three rows (scores, flags, and 1 for an outlier) and then the error rate with its interval.
void judge(const float* values, std::size_t rows, std::size_t columns, const std::int64_t* items,
           double* out) {
  using namespace oddnote;
  Matrix features(rows, columns);
  features.values.assign(values, values + rows * columns);
  const auto row = [&](std::size_t r) {
    return std::vector<std::size_t>(items + r * rows, items + (r + 1) * rows);
  };
  std::vector<Claim> claims;
  std::vector<Claim> rejected;
  const std::vector<std::size_t> labels = row(0);
  for (std::size_t i = 0; i < rows; ++i) {
    const std::int64_t truth = items[3 * rows + i];
    claims.push_back({i, truth < 0 ? labels[i] : static_cast<std::size_t>(truth), truth >= 0});
    if (claims[i].label != labels[i]) rejected.push_back({i, labels[i]});
  }
  std::vector<std::vector<std::size_t>> groupings;
  if (items[2 * rows] >= 0) groupings.push_back(row(2));
  const Judgements result =
      detect::judge_labels({features, claims, 2 * rows, row(1), groupings, rejected}, {});
  for (std::size_t i = 0; i < rows; ++i) {
    const Judgement& claim = result.claims[i];
    out[i] = claim.score.value_or(0);
    out[rows + i] = claim.flagged ? 1 : 0;
    out[2 * rows + i] = claim.fits_other ? 0 : 1;
  }
  const ErrorRate rate = result.error_rate.value_or(ErrorRate{});
  out[3 * rows] = rate.share;
  out[3 * rows + 1] = rate.low;
  out[3 * rows + 2] = rate.high;
}
}
