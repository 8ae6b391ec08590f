#include "scan/survey.hpp"

#include <algorithm>

#include "scan/findings/findings.hpp"
#include "scan/rules/rules.hpp"

namespace oddnote::scanning {
namespace {

std::vector<Finding> findings_of_rules(const Analysis& analysis) {
  std::vector<Finding> findings;
  for (const auto rule : kCollectionRules) std::ranges::move(rule(analysis), std::back_inserter(findings));
  return findings;
}

Matches matches_of_dropped_copies(const Analysis& analysis) {
  Matches matches;
  for (std::size_t i = 0; i < analysis.entries.size(); ++i) {
    const Entry& entry = analysis.entries[i];
    if (!entry.review().dropped_as_copy) continue;
    for (detect::Match& match :
         analysis.repeat_search.find(entry, analysis.features.row_of(entry.content),
                                     entries_in(analysis.entries), *analysis.compare)) {
      if (match.a != analysis.repeat_search.size()) continue;
      match.a = i;
      matches.push_back(std::move(match));
    }
  }
  return matches;
}

std::vector<Survey::Outline> outlines_of(const Analysis& analysis) {
  const std::vector<std::size_t> cohorts = analysis.groupings.cohorts.numbers(),
                                 families = analysis.groupings.families.numbers();
  std::vector<Survey::Outline> outlines(analysis.entries.size());
  for (std::size_t i = 0, end = 0; i < outlines.size(); ++i) {
    const Entry& entry = analysis.entries[i];
    outlines[i] = {end += entry.identity().size(), entry.labels().size(), cohorts[i], families[i]};
    if (entry.content.score && !entry.review().dropped)
      outlines[i].found_elsewhere = analysis.passages[i].share;
  }
  return outlines;
}

}  // namespace

// The members are made in order, and those that read the analysis come before those that take from it.
Survey::Survey(Analysis& analysis, const Options& options)
    : rule_findings(findings_of_rules(analysis)),
      keepers(analysis, options),
      dropped_copies(matches_of_dropped_copies(analysis)),
      compare(analysis.compare),
      outlines(outlines_of(analysis)),
      selection(analysis.selection),
      damage(std::move(analysis.damage)),
      parts(std::move(analysis.parts)),
      verdicts(std::move(analysis.verdicts)),
      vocabulary(analysis.vocabulary),
      remarks(std::move(analysis.remarks)) {
  identities.reserve(outlines.empty() ? 0 : outlines.back().identity_end);
  for (const Entry& entry : analysis.entries) {
    identities += entry.identity();
    remarked += entry.content.remarks.empty() ? 0 : 1;
    if (!entry.reviewed) continue;
    if (entry.reviewed->dropped || !entry.reviewed->accepted.empty()) reviews[entry.item.id] = entry.reviewed;
    for (const std::string& label : entry.item.labels) {
      if (const auto wrong = entry.review().overturns(label))
        ++(*wrong ? verdict_counts.wrong : verdict_counts.right);
    }
  }
}

std::string_view Survey::identity(std::size_t entry) const {
  const std::size_t start = entry == 0 ? 0 : outlines[entry - 1].identity_end;
  return std::string_view(identities).substr(start, outlines[entry].identity_end - start);
}

ItemResult Survey::item(std::size_t number, const Entry& entry, const std::string& label) const {
  ItemResult result = item_result(entry, label, damage.unjudged[number]);
  result.cohort = outlines[number].cohort;
  result.family = outlines[number].family;
  result.found_elsewhere = outlines[number].found_elsewhere;
  return result;
}

}  // namespace oddnote::scanning
