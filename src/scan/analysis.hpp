#pragma once

#include <string>
#include <vector>

#include "scan/part.hpp"
#include "scan/passages.hpp"
#include "scan/repeat_search.hpp"
#include "scan/selection.hpp"

namespace oddnote::scanning {

/// From this many entries on, a scan takes trouble to save memory.
inline constexpr std::size_t kManyEntries = 20'000;

/// All that is known of a collection before its labels are judged. Scans, indexes and evaluations start here.
struct Analysis {
  Selection selection;
  std::vector<Entry> entries;
  Features features;
  std::vector<Verdict> verdicts;
  std::vector<std::string> vocabulary;
  Remarks remarks;

  Damage damage;
  RepeatSearch repeat_search;
  std::shared_ptr<ClipComparer> compare;
  Matches repeats;

  VersionSearch version_search;
  Matches versions;
  Groupings groupings;
  detect::VoiceIndex voices;

  std::vector<detect::Passages> passages;  ///< for each entry; empty if none is a score
  std::vector<Part> parts;
};

/// The whole chain. The functions below are its steps, in order.
Analysis analyse(Dataset dataset, const Options& options);

Contents read_for_analysis(Dataset dataset, const Options& options);
/// Fills in the first group of members, by the verdicts of `options`.
Analysis collect(Contents contents, const Options& options);
/// Each fills in the next group.
void find_damage_and_repeats(Analysis& analysis, const Options& options);
void find_families(Analysis& analysis, const Options& options);
void prepare_judging(Analysis& analysis, const Options& options);

/// Throws `Error` for an option that no input could make sense of. Returns the rules that they choose.
Selection check_options(const Options& options);

}  // namespace oddnote::scanning
