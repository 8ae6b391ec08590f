// Hands entries to the repeat finders, and ties what they match into cohorts.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/disjoint_sets.hpp"
#include "io/text.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {
namespace {

using Matches = std::vector<detect::Match>;

// Adds matches between places in `chosen` as matches between entries.
void add_matches(Matches found, const std::vector<std::size_t>& chosen, Matches& all) {
  for (detect::Match& match : found) {
    match.a = chosen[match.a];
    match.b = chosen[match.b];
    all.push_back(std::move(match));
  }
}

void match_clips(const std::vector<Entry>& entries, Matches& all) {
  std::unordered_map<std::string_view, std::size_t> by_bytes;
  std::vector<std::size_t> chosen;
  std::vector<const Fingerprint*> prints;
  std::size_t first_upload = 0;
  const bool has_uploads = entries.back().upload;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    if (!entry.clip || entry.review.dropped || entry.clip->health.silent())
      continue;  // silence is damage, not a copy
    if (const auto [first, is_new] = by_bytes.try_emplace(entry.content, i); !is_new) {
      all.push_back({.a = i,
                     .b = first->second,
                     .cause = "identical",
                     .similarity = 1,
                     .offset = 0,
                     .overlap = {0, entry.clip->info.seconds},
                     .speed = 1});
      continue;
    }
    chosen.push_back(i);
    prints.push_back(&entry.clip->fingerprint);
    if (has_uploads && !entry.upload) first_upload = chosen.size();
  }
  if (chosen.size() > 1) add_matches(detect::find_audio_repeats(prints, first_upload), chosen, all);
}

// Recordings are left out: two versions with the same chords are still two recordings.
void match_rows(const std::vector<Entry>& entries, Medium medium, Matches& all) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].medium == medium && !entries[i].clip && !entries[i].review.dropped) chosen.push_back(i);
  }
  if (chosen.size() < 2) return;
  if (medium == Medium::features) {
    Matrix rows(chosen.size(), entries[chosen[0]].features.size());
    for (std::size_t i = 0; i < chosen.size(); ++i)
      std::ranges::copy(entries[chosen[i]].features, rows.row(i).begin());
    return add_matches(detect::find_row_repeats(rows), chosen, all);
  }
  std::vector<Sequence> sequences(chosen.size());
  std::ranges::transform(chosen, sequences.begin(), [&](std::size_t i) { return entries[i].sequence; });
  add_matches(detect::find_sequence_repeats(sequences), chosen, all);
}

}  // namespace

std::vector<detect::Match> match_entries(const std::vector<Entry>& entries, const Options& options) {
  Matches matches;
  if (options.table.probabilities) return matches;  // equal predictions say nothing about the items
  match_clips(entries, matches);
  for (const Medium medium : {Medium::features, Medium::melody, Medium::chords, Medium::tokens})
    match_rows(entries, medium, matches);
  return matches;
}

std::string artist_key(const Item& item) {
  static constexpr std::array kNobody = {"unknown", "unknownartist", "various", "variousartists",
                                         "na",      "nan",           "none",    "null",
                                         "anon",    "anonymous",     "trad",    "traditional"};
  if (item.artist.empty()) return {};
  const std::string key = io::spelling_key(item.artist);
  return std::ranges::find(kNobody, key) == kNobody.end() ? key : "";
}

void tie_cohorts(Collection& collection) {
  auto& entries = collection.entries;
  DisjointSets sets(entries.size());
  for (const auto& match : collection.matches) sets.join(match.a, match.b);
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].first_copy = sets.find(i);
  std::unordered_map<std::string, std::size_t> by_artist;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::string artist = artist_key(entries[i].item);
    if (!artist.empty() && !entries[i].review.dropped)
      sets.join(i, by_artist.try_emplace(std::move(artist), i).first->second);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Entry& first = entries[sets.find(i)];
    if (&first == &entries[i]) continue;
    if (first.cohort == 0) first.cohort = ++count;
    entries[i].cohort = first.cohort;
  }
}

}  // namespace oddnote::scanning
