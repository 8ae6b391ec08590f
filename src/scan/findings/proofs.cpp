// Collects `Report::proofs`: the comparisons that an export needs, beyond the findings, to check verdicts.
#include <algorithm>
#include <set>

#include "core/parallel.hpp"
#include "scan/copy_proof.hpp"
#include "scan/findings/findings.hpp"

namespace oddnote::scanning {
namespace {

bool is_proof(const detect::Match& match) {
  return detect::is_copy(match) || match.cause == RuleId::repeat_excerpt;
}

Proof proof_of(const Survey& survey, const detect::Match& match) {
  return {survey.entry_at(match.a)->item.id, survey.entry_at(match.b)->item.id,
          match.cause == RuleId::repeat_excerpt};
}

/// The matches that are yet to be proved: each keeper with its copy, which may hold all of it too, and each
/// entry that a verdict drops as a copy with what it repeats.
Matches open_questions(const Survey& survey, const Matches& copies) {
  Matches questions;
  for (detect::Match match : copies) {
    if (!detect::is_copy(match) || match.cause == RuleId::repeat_identical) continue;
    match.inferred = false;
    questions.push_back(detect::reversed(match));
  }
  std::ranges::copy(survey.dropped_copies, std::back_inserter(questions));
  return questions;
}

}  // namespace

std::vector<Proof> unlisted_proofs(const Survey& survey, const Matches& copies,
                                   std::span<const Finding> listed) {
  const Matches questions = open_questions(survey, copies);
  std::vector<std::optional<detect::Match>> answers(questions.size());
  parallel_for(questions.size(), [&](std::size_t i) {
    const detect::Match& question = questions[i];
    answers[i] = prove_repeat(*survey.entry_at(question.a), *survey.entry_at(question.b), question, true,
                              *survey.compare);
  });
  std::set<std::pair<std::string_view, std::string_view>> named;
  for (const Finding& finding : listed) {
    if (finding.kind == Kind::repeat) named.emplace(finding.id, finding.other_id);
  }
  std::vector<Proof> proofs;
  for (const detect::Match& match : copies) {
    if (Proof proof = proof_of(survey, match); is_proof(match) && !named.contains({proof.id, proof.holder}))
      proofs.push_back(std::move(proof));
  }
  for (const auto& answer : answers) {
    if (answer && is_proof(*answer)) proofs.push_back(proof_of(survey, *answer));
  }
  std::ranges::sort(proofs, {}, [](const Proof& proof) { return std::tie(proof.id, proof.holder); });
  return proofs;
}

}  // namespace oddnote::scanning
