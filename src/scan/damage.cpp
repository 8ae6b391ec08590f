#include "scan/damage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "core/wording.hpp"
#include "detect/damage/damage.hpp"
#include "io/location.hpp"

namespace oddnote::scanning {
namespace {

Finding score_damage(const Entry& entry, const notation::Fault& fault) {
  Finding finding = fault.cut_short ? entry.finding(RuleId::damage_cut_short, "the file is cut short")
                                    : entry.finding(RuleId::damage_corrupt, "part of the file is corrupt");
  finding.evidence = sentence(fault.reason);
  return finding;
}

// Times are often rounded to the half second, and a lossy codec moves a recording's end.
constexpr double kMostOverrun = 0.5;

std::optional<Finding> overrun_finding(const Entry& entry) {
  const std::optional<Span>& span = entry.item.within.span;
  const StreamInfo& info = entry.content.clip->info;
  if (!span || std::isinf(span->end) || info.cut_short || info.unwritten_bytes > 0) return std::nullopt;
  const double start = std::max(span->start, 0.0), length = span->end - start;
  if (length - info.seconds <= std::min(kMostOverrun, length / 2)) return std::nullopt;
  Finding finding = entry.finding(RuleId::oddity_span_past_end,
                                  fmt::format("its span ends at {}, but the recording ends at {}",
                                              clock_time(span->end), clock_time(start + info.seconds)));
  finding.evidence = fmt::format("{} of {} are there", clock_time(info.seconds), clock_time(length));
  finding.score = 1 - info.seconds / length;
  return finding;
}

}  // namespace

Damage find_damage(std::span<const Entry> entries, std::span<const std::shared_ptr<const Entry>> peers) {
  Damage damage{std::vector<bool>(entries.size())};
  std::vector<std::size_t> clips;
  std::vector<detect::ClipFacts> facts;
  std::map<std::string_view, std::size_t> labels;
  const auto add_facts = [&](const Entry& entry) {
    const auto& clip = entry.content.clip;
    auto& fact = facts.emplace_back(
        detect::ClipFacts{&clip->info, &clip->health, io::extension_of(entry.item.location().name())});
    if (!entry.labels().empty())
      fact.label = labels.try_emplace(entry.labels()[0], labels.size()).first->second;
  };
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    const auto& clip = entry.content.clip;
    damage.unjudged.push_back(entry.review().dropped ? "a verdict drops it" : entry.content.flaw);
    if (const auto& fault = entry.content.fault; fault && !entry.review().dropped) {
      damage.damaged[i] = true;
      damage.findings.push_back(score_damage(entry, *fault));
    }
    if (!clip || entry.review().dropped) continue;
    clips.push_back(i);
    if (auto finding = overrun_finding(entry)) damage.findings.push_back(std::move(*finding));
    add_facts(entry);
  }
  if (clips.empty()) return damage;
  for (const auto& peer : peers) add_facts(*peer);
  for (detect::Defect& defect : detect::find_damage(facts)) {
    if (defect.item >= clips.size()) break;
    const std::size_t i = clips[defect.item];
    if (entries[i].item.within.span && defect.rule == RuleId::damage_too_short)
      continue;  // it was cut to that length
    if (rule_of(defect.rule).kind == Kind::damage) damage.damaged[i] = true;
    if (defect.spoils_features)
      damage.unjudged[i] = fmt::format("its sound is too damaged ({})", rule_of(defect.rule).cause);
    Finding& finding = damage.findings.emplace_back(entries[i].finding(defect.rule, defect.reason));
    finding.evidence = std::move(defect.evidence);
    finding.span = defect.span;
    finding.score = defect.score;
  }
  return damage;
}

}  // namespace oddnote::scanning
