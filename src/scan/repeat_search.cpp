#include "scan/repeat_search.hpp"

#include <algorithm>
#include <mutex>

#include "core/parallel.hpp"
#include "core/random.hpp"
#include "core/span_length.hpp"
#include "detect/repeats/piece_repeats.hpp"
#include "detect/repeats/row_index.hpp"
#include "io/hash.hpp"
#include "scan/copy_proof.hpp"

namespace oddnote::scanning {
namespace {

using detect::Match;

constexpr std::size_t kMostHostsTried = 64;
constexpr std::size_t kMostHosts = 4;
constexpr std::size_t kMostTwins = 64;  // that one query names

/// Silence is damage, and no copy.
bool is_compared(const Entry& entry) { return !entry.content.clip || !entry.content.clip->health.silent(); }
bool is_indexed(const Entry& entry) { return is_compared(entry) && !entry.review().dropped; }
bool is_row(const Content& content) { return content.medium == Medium::features && !content.is_notation(); }

struct TwinKey {
  std::uint64_t key;
  RuleId cause;
};

/// Twins are entries with equal bytes, samples, notes or symbols. These are their keys, the narrowest first.
/// So of many twins, each is linked to one that holds just the same, if there is one.
std::vector<TwinKey> twin_keys(const Entry& entry) {
  std::vector<TwinKey> keys;
  const auto add = [&](std::uint64_t key, RuleId cause, std::uint64_t narrower = 0) {
    if (key != 0) keys.push_back({Random::mix(key + Random::mix(narrower)), cause});
  };
  const Content& content = entry.content;
  if (content.clip || content.whole_file) {
    const std::uint64_t bytes = io::hash_bytes(content.hash).low;
    if (entry.item.text_digest != 0) add(bytes, RuleId::repeat_identical, entry.item.text_digest);
    add(bytes, RuleId::repeat_identical);
  }
  if (content.clip) add(content.clip->health.samples_digest, RuleId::repeat_same_sound);
  if (!content.is_notation()) return keys;
  const std::uint64_t notes =
      content.score ? detect::notes_key(*content.score) : detect::sequence_key(content.sequence);
  const bool chords = !content.score && content.sequence.alphabet == Alphabet::chords;
  const int pitch = content.score ? content.score->whole.lowest
                    : chords      ? content.sequence.symbols[0]
                                  : content.sequence.first_pitch;
  add(notes, RuleId::repeat_equal, digest_of_extras(entry));
  add(notes, RuleId::repeat_equal, std::uint64_t(pitch) + 1000);
  add(notes, RuleId::repeat_equal);
  return keys;
}

/// The same chords do not make two chroma tables copies.
bool are_two_takes(const Content& a, const Content& b) {
  if (a.clip || (!a.chromagram && !b.chromagram)) return false;
  return !a.chromagram || !b.chromagram || a.chromagram->values != b.chromagram->values;
}

Match twin_match(const Entry& a, const Entry& b, RuleId cause) {
  const Content &own = a.content, &other = b.content;
  if (own.clip) return {.cause = cause, .overlap = {0, own.clip->info.seconds}};
  const int shift = own.score && other.score   ? other.score->whole.lowest - own.score->whole.lowest
                    : own.score || other.score ? 0
                                               : detect::semitones_between(own.sequence, other.sequence);
  return {.cause = shift == 0 ? cause : RuleId::repeat_transposed, .offset = double(shift)};
}

bool names(const Matches& matches, std::size_t entry) {
  return std::ranges::any_of(matches,
                             [&](const Match& match) { return match.a == entry || match.b == entry; });
}

/// A mix is a recording that has short stretches in common with several others, not all of which are its
/// excerpts. What it plays in full is then no excerpt or variant of it either.
void mark_mixes(std::span<const Entry> entries, Matches& matches) {
  const auto each_host = [&](const auto& visit) {
    for (Match& match : matches) {
      if (!entries[match.a].content.clip || detect::is_copy(match)) continue;
      for (const std::size_t i : {match.a, match.b}) {
        if (2 * length_of(match.overlap) < entries[i].content.clip->info.seconds) visit(i, match);
      }
    }
  };
  std::vector<int> partners(entries.size()), excerpts(entries.size());
  each_host([&](std::size_t host, const Match& match) {
    ++partners[host];
    excerpts[host] += match.cause == RuleId::repeat_excerpt;
  });
  each_host([&](std::size_t host, Match& match) {
    if (partners[host] < 2 || partners[host] == excerpts[host]) return;
    match.cause = RuleId::repeat_overlap;
    match.differing = {};
  });
}

}  // namespace

/// Building the index of rows costs as much as searching it for all of them, so only the rows are saved.
class RepeatSearch::Rows {
 public:
  Rows(Flat<std::size_t> entries, Flat<float> values)
      : entries(std::move(entries)), values(std::move(values)) {}

  std::size_t columns() const { return values.size() / entries.size(); }
  const detect::RowIndex& index() const {
    std::call_once(built_, [&] {
      Matrix table(entries.size(), columns());
      std::ranges::copy(values, table.values.begin());
      index_ = std::make_unique<detect::RowIndex>(std::move(table));
    });
    return *index_;
  }

  const Flat<std::size_t> entries;
  const Flat<float> values;

 private:
  mutable std::once_flag built_;
  mutable std::unique_ptr<detect::RowIndex> index_;
};

void add_matches(Matches found, std::span<const std::size_t> chosen, Matches& all) {
  for (Match& match : found) {
    match.a = chosen[match.a];
    match.b = chosen[match.b];
    all.push_back(std::move(match));
  }
}

RepeatSearch::RepeatSearch(std::span<const Entry> entries, const Features& features, const Options& options)
    : size_(entries.size()) {
  std::vector<detect::KeyIndex::Posting> postings;
  std::vector<std::size_t> rows;
  std::vector<float> values;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!is_indexed(entries[i])) continue;
    for (const TwinKey& twin : twin_keys(entries[i])) postings.push_back({twin.key, i});
    // Equal predictions say nothing about the items.
    if (!is_row(entries[i].content) || options.table.probabilities) continue;
    rows.push_back(i);
    std::ranges::copy(features.rows.row(entries[i].content.feature_row), std::back_inserter(values));
  }
  twins_ = detect::KeyIndex(std::exchange(postings, {}));
  if (!rows.empty()) rows_ = std::make_shared<Rows>(Flat(std::move(rows)), Flat(std::move(values)));

  // Of twins, the first stands for all in the other indexes.
  std::vector<std::size_t> clips, scores;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Content& content = entries[i].content;
    if (!is_indexed(entries[i]) || (!content.clip && !content.score)) continue;
    const auto is_first = [&](const TwinKey& twin) { return twins_.find(twin.key)[0].item == i; };
    if (std::ranges::all_of(twin_keys(entries[i]), is_first)) (content.clip ? clips : scores).push_back(i);
  }
  std::ranges::stable_sort(scores, std::greater(),
                           [&](std::size_t i) { return entries[i].content.score->whole.notes; });
  for (const std::size_t i : scores) {
    for (const std::uint64_t key : detect::part_keys(*entries[i].content.score)) postings.push_back({key, i});
  }
  parts_ = detect::KeyIndex(std::move(postings));
  std::vector<const Fingerprint*> prints(clips.size());
  std::ranges::transform(clips, prints.begin(),
                         [&](std::size_t i) { return &entries[i].content.clip->fingerprint; });
  clips_ = detect::ClipIndex(prints);
  clip_entries_ = Flat(std::move(clips));
}

/// The first entry before this one that shares a key with it.
std::optional<Match> RepeatSearch::twin_of(std::size_t number, const EntryAt& entry_at) const {
  const std::shared_ptr<const Entry> entry = entry_at(number);
  for (const auto& [key, cause] : twin_keys(*entry)) {
    const std::size_t first = twins_.find(key)[0].item;
    const std::shared_ptr<const Entry> twin = entry_at(first);
    if (first >= number || are_two_takes(entry->content, twin->content)) continue;
    Match match = twin_match(*entry, *twin, cause);
    std::tie(match.a, match.b) = std::pair(number, first);
    return match;
  }
  return std::nullopt;
}

void RepeatSearch::add_twins(const Entry& query, const EntryAt& entry_at, Matches& found) const {
  std::vector<TwinKey> keys = twin_keys(query);
  // A table holds steps or chords alone, so that is all by which a new file can repeat one of its rows.
  if (const Content& content = query.content;
      content.is_notation() && (!content.score || content.score->lines == 1)) {
    if (const std::uint64_t bare = detect::sequence_key(content.sequence, false); bare != 0)
      keys.push_back({Random::mix(bare + Random::mix(0)), RuleId::repeat_equal});
  }
  for (const auto& [key, cause] : keys) {
    const auto twins = twins_.find(key);
    for (const auto& posting : twins.first(std::min(twins.size(), kMostTwins))) {
      if (names(found, posting.item)) continue;
      const std::shared_ptr<const Entry> twin = entry_at(posting.item);
      if (are_two_takes(query.content, twin->content)) continue;
      Match& match = found.emplace_back(twin_match(query, *twin, cause));
      std::tie(match.a, match.b) = std::pair(size_, posting.item);
    }
  }
}

/// Only the first of twins is in the indexes of clips and parts, and what holds for it holds for the others.
void RepeatSearch::add_twins_of_matches(const Entry& query, const EntryAt& entry_at, std::size_t first,
                                        Matches& found) const {
  for (std::size_t m = first, end = found.size(); m < end; ++m) {
    const bool query_first = found[m].a == size_;
    const std::shared_ptr<const Entry> entry = entry_at(query_first ? found[m].b : found[m].a);
    const std::vector<TwinKey> keys = twin_keys(*entry);
    const auto twins = twins_.find(keys.empty() ? 0 : keys.back().key);
    for (const auto& posting : twins.first(std::min(twins.size(), kMostTwins))) {
      if (names(found, posting.item)) continue;
      Match match = found[m];
      (query_first ? match.b : match.a) = posting.item;
      if (query.content.score) {
        const double shift = twin_match(*entry, *entry_at(posting.item), RuleId::repeat_equal).offset;
        match.offset += query_first ? shift : -shift;
      }
      found.push_back(std::move(match));
    }
  }
}

void RepeatSearch::add_hosts(const Entry& query, std::size_t number, const EntryAt& entry_at,
                             Matches& found) const {
  const auto hosts = parts_.find(detect::anchor_key(*query.content.score));
  std::size_t count = 0;
  for (const auto& [key, host] : hosts.first(std::min(hosts.size(), kMostHostsTried))) {
    const auto shift = detect::shift_into(*query.content.score, *entry_at(host)->content.score);
    if (!shift) continue;
    found.push_back({.a = number, .b = host, .cause = RuleId::repeat_excerpt, .offset = double(*shift)});
    if (++count == kMostHosts) return;
  }
}

void RepeatSearch::add_excerpts(const Entry& query, const EntryAt& entry_at, Matches& found) const {
  for (const std::uint64_t key : detect::part_keys(*query.content.score)) {
    const auto sharing = parts_.find(key);
    for (const auto& posting : sharing.last(std::min(sharing.size(), kMostHostsTried))) {
      const auto excerpt = entry_at(posting.item)->content.score;
      const auto shift = detect::anchor_key(*excerpt) == key
                             ? detect::shift_into(*excerpt, *query.content.score)
                             : std::nullopt;
      if (shift)
        found.push_back(
            {.a = posting.item, .b = size_, .cause = RuleId::repeat_excerpt, .offset = double(*shift)});
    }
  }
}

void RepeatSearch::add_clips(const Entry& query, const EntryAt& entry_at, ClipComparer& compare,
                             Matches& found) const {
  for (Match guess : clips_.find(query.content.clip->fingerprint)) {
    const bool query_first = guess.a == clips_.size();
    const std::size_t entry = clip_entries_[query_first ? guess.b : guess.a];
    if (names(found, entry)) continue;
    std::tie(guess.a, guess.b) = query_first ? std::pair(size_, entry) : std::pair(entry, size_);
    const std::shared_ptr<const Entry> other = entry_at(entry);
    if (auto match = query_first ? compare(query, *other, guess) : compare(*other, query, guess))
      found.push_back(std::move(*match));
  }
}

Matches RepeatSearch::links(std::span<const Entry> entries, ClipComparer& compare) const {
  const EntryAt entry_at = entries_in(entries);
  Matches all;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!is_indexed(entries[i])) continue;
    if (auto twin = twin_of(i, entry_at)) {
      all.push_back(std::move(*twin));
    } else if (entries[i].content.score) {
      add_hosts(entries[i], i, entry_at, all);
    }
  }
  if (clip_entries_.size() > 1) {
    const auto confirm = [&](const Match& guess) {
      return compare(entries[clip_entries_[guess.a]], entries[clip_entries_[guess.b]], guess);
    };
    add_matches(detect::find_audio_repeats(clips_, confirm), clip_entries_, all);
    mark_mixes(entries, all);
  }
  if (rows_) add_matches(rows_->index().links(), rows_->entries, all);
  return all;
}

Matches RepeatSearch::find(const Entry& query, std::span<const float> row, const EntryAt& entry_at,
                           ClipComparer& compare) const {
  Matches found;
  if (!is_compared(query)) return found;
  add_twins(query, entry_at, found);
  const std::size_t twins = found.size();
  if (query.content.clip) add_clips(query, entry_at, compare, found);
  if (query.content.score) {
    add_hosts(query, size_, entry_at, found);
    add_excerpts(query, entry_at, found);
  }
  add_twins_of_matches(query, entry_at, twins, found);
  if (rows_ && is_row(query.content) && row.size() == rows_->columns()) {
    for (Match& match : rows_->index().find(row)) {
      match.a = size_;
      match.b = rows_->entries[match.b];
      found.push_back(std::move(match));
    }
  }
  return found;
}

void RepeatSearch::save(FlatWriter& write) const {
  write(size_, twins_, parts_, clips_, clip_entries_, rows_ != nullptr);
  if (rows_) write(rows_->entries, rows_->values);
}

RepeatSearch RepeatSearch::load(FlatReader& read) {
  RepeatSearch search;
  bool has_rows = false;
  read(search.size_, search.twins_, search.parts_, search.clips_, search.clip_entries_, has_rows);
  if (!has_rows) return search;
  Flat<std::size_t> entries;
  Flat<float> values;
  read(entries, values);
  search.rows_ = std::make_shared<Rows>(std::move(entries), std::move(values));
  return search;
}

}  // namespace oddnote::scanning
