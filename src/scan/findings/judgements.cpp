#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/parallel.hpp"
#include "core/wording.hpp"
#include "scan/findings/deciding_features.hpp"
#include "scan/findings/findings.hpp"

namespace oddnote::scanning {
namespace {

// "bars 9 to 12", as the source counts; or positions in the sequence, if it has no source.
std::string passage(const Sequence& sequence, Span span) {
  const auto within = [&](double at) {
    return static_cast<std::size_t>(
        std::clamp<double>(at, 0, static_cast<double>(sequence.symbols.size() - 1)));
  };
  const std::size_t first = within(span.start), last = within(span.end - 1);
  if (sequence.places.empty()) return fmt::format("symbols {} to {}", first + 1, last + 1);
  const auto [low, high] =
      std::minmax_element(&sequence.places[first], &sequence.places[std::max(first, last)] + 1);
  if (sequence.place_unit == PlaceUnit::second)
    return fmt::format("{} to {}", clock_time(*low), clock_time(*high));
  const char* unit = sequence.place_unit == PlaceUnit::bar ? "bar" : "line";
  const long from = std::lround(std::floor(*low)), to = std::lround(std::floor(*high));
  return from == to ? fmt::format("{} {}", unit, from) : fmt::format("{}s {} to {}", unit, from, to);
}

std::string claim_reason(const Part& part, const Finding& finding) {
  if (finding.rule == RuleId::mislabel_number)
    return fmt::format("Labelled {}, but its content suggests about {}.", finding.label, finding.other_label);
  if (finding.rule == RuleId::mislabel_possible) {
    return fmt::format("Filed under '{}'. That may well be right, but it {} more like '{}'.", finding.label,
                       part.medium == Medium::audio ? "sounds" : "looks", finding.other_label);
  }
  if (finding.kind == Kind::mislabel) {
    const char* verb = part.medium == Medium::audio ? "sounds like"
                       : part.by_style              ? "is in the style of"
                       : part.has_sequences()       ? "agrees better with"
                                                    : "looks like";
    return fmt::format("Filed under '{}', but it {} '{}'.", finding.label, verb, finding.other_label);
  }
  if (part.labels.size() == 1) return fmt::format("It is unlike the other items of '{}'.", finding.label);
  return fmt::format("It is unlike the other items of '{}', and fits no other label well.", finding.label);
}

std::string claim_evidence(const Entry& entry, const Finding& finding) {
  std::vector<std::string> labels, nearest;
  for (const auto& [label, probability] : finding.suggestions) {
    if (probability >= 0.005) labels.push_back(fmt::format("'{}' ({:.0f}%)", label, 100 * probability));
  }
  for (const Related& other : finding.related)
    nearest.push_back(other.label.empty() ? other.id : fmt::format("{} ({})", other.id, other.label));
  std::string evidence;
  if (finding.span)
    evidence +=
        fmt::format("It departs from its group in {}. ", passage(entry.content.sequence, *finding.span));
  if (!labels.empty()) evidence += fmt::format("Other labels: {}. ", listed(labels));
  if (!nearest.empty()) evidence += fmt::format("Nearest: {}. ", listed(nearest));
  return evidence.substr(0, evidence.size() - 1);
}

// Of a neighbour with many labels, only one: all of them in a finding on each would grow with their square.
std::string telling_labels(const Entry& neighbour, const Finding& finding) {
  constexpr std::size_t kMostLabels = 3;
  const auto& labels = neighbour.labels();
  if (labels.size() <= kMostLabels) return neighbour.label();
  for (const std::string* label : {&finding.other_label, &finding.label}) {
    if (std::ranges::binary_search(labels, *label)) return *label;
  }
  return labels[0];
}

RuleId rule_for(const Part& part, const Judgement& judgement) {
  if (judgement.suggested_value) return RuleId::mislabel_number;
  if (!judgement.flagged) return RuleId::mislabel_possible;
  if (!judgement.fits_other || judgement.suggestions.empty()) return RuleId::outlier_fits_none;
  if (judgement.rests_on_cluster) return RuleId::mislabel_with_cluster;
  return part.votes.empty() ? RuleId::mislabel_fits_another : RuleId::mislabel_outvoted;
}

// With as many decimals as the label, and the same mark before them.
std::string number_like(double value, std::string_view label) {
  const std::size_t mark = label.find_first_of(".,");
  if (label.find_first_of("eE") != label.npos) return fmt::format("{:.4g}", value);
  const int written = mark == label.npos ? 0 : static_cast<int>(label.size() - mark - 1);
  const int needed =
      value == 0 ? 0 : 1 - static_cast<int>(std::floor(std::log10(std::abs(value))));  // two digits
  std::string text = fmt::format("{:.{}f}", value, std::max(written, needed));
  if (mark != label.npos) std::ranges::replace(text, '.', label[mark]);
  return text;
}

// "by ann and bob", or nothing if no rater gave the label.
std::string voters(const Entry& entry, const std::string& label) {
  std::vector<std::string> names;
  for (const Vote& vote : entry.item.votes) {
    if (vote.label == label) names.push_back(vote.rater);
  }
  return names.empty() ? "" : " by " + listed(names);
}

std::string feature_evidence(const Finding& finding) {
  std::vector<std::string> parts;
  for (const auto& [name, value, usual, other] : finding.features) {
    parts.push_back(
        fmt::format("{}: {:.3g}, against {:.3g} in '{}'{}", name, value, usual, finding.label,
                    other ? fmt::format(" and {:.3g} in '{}'", *other, finding.other_label) : ""));
  }
  return fmt::format("It differs most in {}.", fmt::join(parts, "; "));
}

std::string batch_reason(const EntryAt& entry_at, const Part& part, const LabelJudgement& batch) {
  std::string items = fmt::format("{} items that are much alike", batch.items.size());
  if (batch.grouping) {
    const std::string& grouping = part.groupings.named[*batch.grouping].name;
    items = fmt::format("{} items of the {} '{}'", batch.items.size(), grouping,
                        entry_at(part.entries[batch.items[0]])->item.group(grouping));
  }
  return fmt::format("{} are filed under '{}'{} together they {} like '{}'.", items, part.labels[batch.label],
                     batch.tentative ? ". That may well be right, but" : ", but",
                     part.medium == Medium::audio ? "sound" : "look", part.labels[batch.other_label]);
}

Finding label_finding(const EntryAt& entry_at, const Part& part, const LabelJudgement& judgement) {
  // A batch has the kind `label-cluster`, since users' scripts expect every `mislabel` to name an item.
  const RuleId rule = judgement.kind == Kind::label_overlap ? RuleId::label_overlap_overlap
                      : judgement.kind != Kind::mislabel    ? RuleId::label_cluster_cluster
                      : judgement.tentative                 ? RuleId::label_cluster_possible_batch
                                                            : RuleId::label_cluster_batch;
  Finding finding = finding_of(rule, {.label = part.labels[judgement.label],
                                      .evidence = sentence(judgement.evidence),
                                      .score = judgement.strength});
  if (judgement.kind == Kind::label_overlap) {
    finding.other_label = part.labels[judgement.other_label];
    finding.reason =
        fmt::format("The items of '{}' and '{}' can hardly be told apart: they may be one label.",
                    finding.label, finding.other_label);
    return finding;
  }
  std::vector<std::string> ids;
  for (const std::size_t item : judgement.items) ids.push_back(entry_at(part.entries[item])->item.id);
  std::sort(ids.begin(), ids.end());
  for (const auto& id : ids) finding.related.push_back({id, finding.label, 1});
  if (judgement.kind == Kind::mislabel) {
    finding.other_label = part.labels[judgement.other_label];
    finding.suggestions = {{finding.other_label, judgement.strength}};
    finding.reason = batch_reason(entry_at, part, judgement);
  } else {
    finding.reason =
        fmt::format("{} items of '{}' are much alike, and unlike the rest of it.", ids.size(), finding.label);
  }
  finding.evidence += fmt::format("{}They are {}.", finding.evidence.empty() ? "" : " ", listed(ids, 8));
  return finding;
}

std::string consensus_of_raters(const Part& part, const Claim& claim, const Judgement& judgement) {
  if (part.votes.empty() || !judgement.score) return "";
  const bool outvoted =
      !judgement.suggestions.empty() && judgement.suggestions[0].probability > 1 - *judgement.score;
  return part.labels[outvoted ? judgement.suggestions[0].label : claim.label];
}

// Of each claim among those of its label, from 1; 0 for one that was not judged.
std::vector<int> typicality_ranks(const Part& part, const Judgements& judgements) {
  std::vector<std::size_t> order(part.claims.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t c) { return judgements.claims[c].typicality; });
  std::vector<int> ranks(order.size()), taken(part.labels.size());
  for (const std::size_t c : order)
    ranks[c] = judgements.claims[c].score && part.numbers.empty() ? ++taken[part.claims[c].label] : 0;
  return ranks;
}

}  // namespace

// A sequence that is too far from every group to be called a member may still have one likely relative.
std::string suggested_label(const Part& part, const Finding& finding) {
  constexpr double kLikely = 0.01;
  const bool has_relative =
      part.has_sequences() && !finding.suggestions.empty() && finding.suggestions[0].probability >= kLikely;
  return has_relative ? finding.suggestions[0].label : finding.other_label;
}

Finding claim_finding(const EntryAt& entry_at, const Part& part, const Entry& entry, const std::string& label,
                      const Judgement& judgement) {
  Finding finding = finding_of(rule_for(part, judgement),
                               {.id = entry.item.id,
                                .label = label,
                                .score = judgement.score.value_or(1),
                                .span = part.has_sequences() ? judgement.mismatch : std::nullopt});
  if (judgement.suggested_value)
    finding.suggestions.push_back({number_like(*judgement.suggested_value, finding.label), finding.score});
  for (const auto& [other, probability] : judgement.suggestions)
    finding.suggestions.push_back({part.labels[other], probability});
  if (finding.kind == Kind::mislabel && !finding.suggestions.empty())
    finding.other_label = finding.suggestions[0].label;
  for (const auto& [item, similarity] : judgement.neighbours) {
    const std::shared_ptr<const Entry> other = entry_at(part.entries[item]);
    finding.related.push_back({other->item.id, telling_labels(*other, finding), similarity});
  }
  finding.reason = finding.rule == RuleId::mislabel_outvoted
                       ? fmt::format("Labelled '{}'{}, but the consensus is '{}'.", finding.label,
                                     voters(entry, finding.label), finding.other_label)
                       : claim_reason(part, finding);
  if (!judgement.suggested_value) finding.evidence = claim_evidence(entry, finding);
  return finding;
}

Opinions word_judgements(const Survey& survey, const Part& part, const Judgements& judgements,
                         std::span<ItemResult> items) {
  parallel_for(items.size(), [&](std::size_t c) {
    const std::size_t entry = part.entries[part.claims[c].item];
    items[c] = survey.item(entry, *survey.entry_at(entry), part.labels[part.claims[c].label]);
  });
  Opinions opinions;
  const std::vector<int> ranks = typicality_ranks(part, judgements);
  DecidingFeatures deciding_features(part);
  for (std::size_t c = 0; c < part.claims.size(); ++c) {
    const Claim& claim = part.claims[c];
    const Judgement& judgement = judgements.claims[c];
    ItemResult& item = items[c];
    item.score = judgement.score;
    item.unreviewed_score = judgement.unreviewed_score;
    item.note = judgement.unjudged;
    item.flagged = judgement.flagged && !claim.confirmed;
    item.key_shift = judgement.key_shift;
    item.rank = ranks[c];
    if (!judgements.map.empty()) item.position = judgements.map[claim.item];
    item.consensus = consensus_of_raters(part, claim, judgement);
    if (claim.confirmed || !(judgement.flagged || judgement.tentative)) continue;
    opinions.item_of.push_back(c);
    Finding& finding = opinions.findings.emplace_back(claim_finding(
        survey.entry_at, part, *survey.entry_at(part.entries[claim.item]), item.label, judgement));
    item.suggested_label = suggested_label(part, finding);
    const bool has_rival = !finding.other_label.empty() && !judgement.suggestions.empty();
    finding.features =
        deciding_features(claim, has_rival ? std::optional(judgement.suggestions[0].label) : std::nullopt);
    if (!finding.features.empty())
      finding.evidence += (finding.evidence.empty() ? "" : " ") + feature_evidence(finding);
  }
  for (const LabelJudgement& judgement : judgements.labels)
    opinions.findings.push_back(label_finding(survey.entry_at, part, judgement));
  return opinions;
}

}  // namespace oddnote::scanning
