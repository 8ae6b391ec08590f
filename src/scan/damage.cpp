#include "scan/damage.hpp"

#include <fmt/core.h>

#include <map>

#include "detect/damage/damage.hpp"
#include "scan/load/file_type.hpp"

namespace oddnote::scanning {

Damage find_damage(std::span<const Entry> entries) {
  Damage damage{std::vector<bool>(entries.size())};
  std::vector<std::size_t> clips;
  std::vector<detect::ClipFacts> facts;
  std::map<std::string_view, std::size_t> labels;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    const auto& clip = entry.content.clip;
    damage.unjudged.push_back(entry.review.dropped ? "a verdict drops it" : entry.content.flaw);
    if (!clip || entry.review.dropped) continue;
    clips.push_back(i);
    auto& fact = facts.emplace_back(
        detect::ClipFacts{&clip->info, &clip->health, extension_of(entry.item.location().name())});
    if (!entry.labels().empty())
      fact.label = labels.try_emplace(entry.labels()[0], labels.size()).first->second;
  }
  if (clips.empty()) return damage;
  for (detect::Defect& defect : detect::find_damage(facts)) {
    const std::size_t i = clips[defect.item];
    if (defect.kind == Kind::damage) damage.damaged[i] = true;
    if (defect.spoils_features)
      damage.unjudged[i] = fmt::format("its sound is too damaged ({})", defect.cause);
    Finding& finding =
        damage.findings.emplace_back(entries[i].finding(defect.kind, defect.cause, defect.reason));
    finding.evidence = std::move(defect.evidence);
    finding.span = defect.span;
    finding.score = defect.score;
  }
  return damage;
}

}  // namespace oddnote::scanning
