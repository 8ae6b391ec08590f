#include <fmt/core.h>

#include <map>

#include "detect/damage/damage.hpp"
#include "scan/load/file_type.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {

void inspect_clips(Contents& contents) {
  std::vector<Entry*> clips;
  std::vector<detect::ClipFacts> facts;
  std::map<std::string_view, std::size_t> labels;
  for (Entry& entry : contents.entries) {
    if (!entry.clip || entry.review.dropped) continue;
    clips.push_back(&entry);
    auto& fact = facts.emplace_back(
        detect::ClipFacts{&entry.clip->info, &entry.clip->health, extension_of(entry.item.file)});
    if (!entry.item.labels.empty())
      fact.label = labels.try_emplace(entry.item.labels[0], labels.size()).first->second;
  }
  if (clips.empty()) return;
  for (detect::Defect& defect : detect::find_damage(facts)) {
    Entry& entry = *clips[defect.item];
    entry.damaged |= defect.kind == Kind::damage;
    if (defect.spoils_features) entry.unjudged = fmt::format("its sound is too damaged ({})", defect.cause);
    Finding& finding =
        contents.findings.emplace_back(entry.finding(defect.kind, defect.cause, defect.reason));
    finding.evidence = std::move(defect.evidence);
    finding.span = defect.span;
    finding.score = defect.score;
  }
}

}  // namespace oddnote::scanning
