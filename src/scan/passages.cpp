#include "scan/passages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "core/parallel.hpp"
#include "core/wording.hpp"

namespace oddnote::scanning {
namespace {

bool has_voices(const Entry& entry) { return entry.content.score && !entry.review().dropped; }

Excerpt excerpt_at(const detect::PassagePlace& place) {
  Excerpt excerpt;
  int pulse = 0;
  for (const VoiceNote note : place.opening) {
    if (!excerpt.pitches.empty()) pulse += note.wait;
    excerpt.onsets.push_back(static_cast<float>(pulse) / kPulsesPerQuarter);
    excerpt.pitches.push_back(note.pitch);
  }
  return excerpt;
}

std::string bars_and_part(const detect::PassagePlace& place) {
  return fmt::format("bars {} to {}{} of part {}", place.first_bar, place.last_bar,
                     place.last_bar < place.first_bar ? " (through a repeat)" : "", place.part);
}

}  // namespace

detect::VoiceIndex index_passages(std::span<const Entry> entries) {
  if (std::ranges::none_of(entries, has_voices)) return {};
  std::vector<Voices> pieces(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (has_voices(entries[i])) pieces[i] = entries[i].content.score->voices;
  }
  return detect::VoiceIndex(std::move(pieces));
}

std::vector<detect::Passages> find_passages(const detect::VoiceIndex& index, std::span<const Entry> entries,
                                            const Matches& repeats, const Grouping& families) {
  if (std::ranges::none_of(entries, has_voices)) return {};
  std::vector<detect::Passages> found(entries.size());
  parallel_for("Looking for passages", entries.size(), [&](std::size_t i) {
    if (has_voices(entries[i]))
      found[i] = index.query(entries[i].content.score->voices, {families.first, i, families.first[i]});
  });
  for (const detect::Match& repeat : repeats) {  // all of a copy is found elsewhere, however plain it is
    found[repeat.a].share = 1;
    if (repeat.cause != RuleId::repeat_excerpt) found[repeat.b].share = 1;
  }
  return found;
}

Finding passage_finding(const Entry& entry, const std::string& other_id, const detect::Passage& passage) {
  constexpr double kVarietyOfHalfScore = 20;
  Finding finding =
      entry.finding(RuleId::version_passage, fmt::format("it shares a passage with {}", other_id));
  finding.other_id = other_id;
  finding.score = passage.measures.variety / (passage.measures.variety + kVarietyOfHalfScore);
  finding.span = passage.here.quarters;
  finding.other_span = passage.there.quarters;
  finding.excerpts = {excerpt_at(passage.here), excerpt_at(passage.there)};
  const std::string key = passage.shift == 0
                              ? "at the same pitch"
                              : fmt::format("{} {}", counted(std::abs(passage.shift), "semitone"),
                                            passage.shift > 0 ? "higher" : "lower");
  finding.evidence = fmt::format("{} notes in {} follow {} of the other, {}.", passage.notes,
                                 bars_and_part(passage.here), bars_and_part(passage.there), key);
  return finding;
}

}  // namespace oddnote::scanning
