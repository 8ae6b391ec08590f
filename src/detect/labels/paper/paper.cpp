#include "detect/labels/paper/paper.hpp"

#include <fmt/format.h>

#include <charconv>
#include <functional>
#include <optional>
#include <utility>

#include "detect/labels/paper/baselines.hpp"
#include "detect/labels/paper/robust_logit.hpp"
#include "detect/labels/paper/sample.hpp"
#include "oddnote/error.hpp"

namespace oddnote::detect {
namespace {

// The paper's choices on planted faults.
constexpr std::size_t kPaperKnnNeighbours = 10;
constexpr std::size_t kPaperLofNeighbours = 15;
constexpr std::size_t kMostPaperNeighbours = 100;

struct PaperMethod {
  std::function<std::vector<Judgement>(const lu::Sample&)> judge;
  std::size_t least_labels = 1;
};

// The K of `NAME:K`, or `usual` for `NAME` alone.
std::optional<std::size_t> neighbours_in(std::string_view method, std::string_view name, std::size_t usual) {
  if (method == name) return usual;
  if (!method.starts_with(name) || method[name.size()] != ':') return std::nullopt;
  method.remove_prefix(name.size() + 1);
  std::size_t k = 0;
  const char* const end = method.data() + method.size();
  if (std::from_chars(method.data(), end, k).ptr != end || k < 1 || k > kMostPaperNeighbours)
    return std::nullopt;
  return k;
}

std::optional<PaperMethod> find_paper_method(std::string_view method) {
  if (method == "robust-logit") return PaperMethod{lu::judge_by_robust_logit, 2};
  if (method == "kmeans") return PaperMethod{lu::judge_by_kmeans, 2};
  if (const auto k = neighbours_in(method, "knn", kPaperKnnNeighbours)) {
    return PaperMethod{[k](const lu::Sample& sample) { return lu::judge_by_knn(sample, *k); }};
  }
  if (const auto k = neighbours_in(method, "lof", kPaperLofNeighbours)) {
    return PaperMethod{[k](const lu::Sample& sample) { return lu::judge_by_lof(sample, *k); }};
  }
  return std::nullopt;
}

}  // namespace

bool is_paper_label_method(std::string_view method) { return find_paper_method(method).has_value(); }

Judgements judge_by_paper(const LabelledRows& rows, const JudgeOptions& options) {
  const std::optional<PaperMethod> method = find_paper_method(options.method);
  if (!method) {
    throw Error(fmt::format(
        "no method for audio or features is called \"{}\"; use auto, robust-logit, kmeans, knn or lof",
        options.method));
  }
  const lu::Sample sample = lu::make_sample(rows);
  Judgements result;
  result.claims.assign(rows.claims.size(),
                       {.unjudged = fmt::format("its label has fewer than {} items", lu::kMinLabelItems)});
  if (sample.label_count() < method->least_labels) {
    for (const std::size_t claim : sample.source_claims) {
      result.claims[claim].unjudged = fmt::format("{} needs a second label to compare with", options.method);
    }
    return result;
  }

  std::vector<Judgement> judgements = method->judge(sample);
  for (std::size_t row = 0; row < sample.size(); ++row) {
    Judgement& judgement = judgements[row];
    const double score = judgement.score.value_or(0);
    if (options.threshold) judgement.flagged = score >= *options.threshold;
    if (sample.confirmed[row]) judgement.flagged = false;
    judgement.typicality = -score;
    for (LabelShare& share : judgement.suggestions) share.label = sample.source_labels[share.label];
    result.claims[sample.source_claims[row]] = std::move(judgement);
  }
  return result;
}

}  // namespace oddnote::detect
