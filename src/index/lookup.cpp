#include "index/lookup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/wording.hpp"

namespace oddnote::indexing {
namespace {

// By name. A matrix has no names, so equally many columns with no name in common go by their places.
std::vector<std::size_t> matching_columns(std::span<const std::string> wanted,
                                          std::span<const std::string> given,
                                          std::vector<std::string>& missing) {
  std::unordered_map<std::string_view, std::size_t> places;
  for (std::size_t column = 0; column < given.size(); ++column) places.emplace(given[column], column);
  std::vector<std::size_t> columns;
  for (const std::string& name : wanted) {
    if (const auto found = places.find(name); found != places.end()) {
      columns.push_back(found->second);
    } else {
      missing.push_back(fmt::format("'{}'", name));
    }
  }
  if (std::ranges::equal(wanted, given) || (columns.empty() && wanted.size() == given.size())) {
    columns.resize(wanted.size());
    std::iota(columns.begin(), columns.end(), 0);
    missing.clear();
  }
  return missing.empty() ? columns : std::vector<std::size_t>();
}

int closeness_rank(const Hit& hit) {
  using enum RuleId;
  constexpr std::array kOrder = {repeat_identical,  repeat_same_sound, repeat_equal,   repeat_altered,
                                 repeat_transposed, repeat_near_equal, repeat_excerpt, repeat_variant};
  return static_cast<int>(std::ranges::find(kOrder, hit.match.cause) - kOrder.begin());
}

class ShardLookup {
 public:
  ShardLookup(const Member& item, ShardAnswer& own, Answer& answer)
      : item_(*item.entry), row_(item.row), shard_(*own.shard), own_(own), answer_(answer) {}

  void find_repeats(scanning::ClipComparer& compare) {
    for (const detect::Match& match : shard_.repeats.find(item_, row_, shard_.entry_at(), compare)) {
      const bool is_excerpt = match.b == shard_.repeats.size();
      const detect::Match seen = is_excerpt ? detect::reversed(match) : match;
      if (is_left_out(seen.b)) continue;
      if (match.cause != RuleId::repeat_overlap) own_.ties.push_back(seen);
      add(answer_.repeats,
          {shard_.records[seen.b], seen, is_excerpt && match.cause == RuleId::repeat_excerpt});
    }
  }

  // Of several copies only one is indexed, and it leads to the others even after it is removed.
  void find_versions(const std::function<bool(const Entry&)>& wanted) {
    constexpr std::size_t kMostCopies = 16;
    for (detect::Match match : shard_.versions.versions_of(item_.content)) {
      std::vector<std::size_t> entries = {match.b};
      for (const auto& copy : shard_.repeating(match.b)) {
        if (copy.item != match.b && entries.size() < kMostCopies && !is_left_out(copy.item))
          entries.push_back(copy.item);
      }
      for (const std::size_t entry : entries) {
        if (is_left_out(entry)) continue;
        match.b = entry;
        own_.ties.push_back(match);
        if (auto other = shard_.records[entry]; wanted(*other))
          add(answer_.versions, {std::move(other), match});
      }
    }
  }

  void find_passages(std::span<const std::size_t> itself) {
    const std::vector<std::size_t>& families = shard_.groupings.families.first;
    detect::Kinship kinship{families};
    if (!own_.ties.empty()) kinship.family = families[own_.ties[0].b];
    if (!itself.empty()) std::tie(kinship.itself, kinship.family) = std::pair(itself[0], families[itself[0]]);
    detect::Passages found = shard_.voices.query(item_.content.score->voices, kinship);
    answer_.found_elsewhere = std::max(answer_.found_elsewhere, found.share);
    for (detect::Passage& passage : found.with_strangers) {
      if (is_left_out(passage.other)) continue;
      std::shared_ptr<const Entry> other = shard_.records[passage.other];
      const detect::Match match{.similarity = passage.measures.variety};
      add(answer_.passages, {std::move(other), match, false, std::move(passage)});
    }
  }

 private:
  bool is_left_out(std::size_t entry) const { return std::ranges::binary_search(own_.left_out, entry); }

  void add(std::vector<Hit>& hits, Hit hit) const {
    const auto is_same = [&](const Hit& known) { return known.other->item.id == hit.other->item.id; };
    for (const std::vector<Hit>* known : {&answer_.repeats, &answer_.versions, &answer_.passages}) {
      if (std::ranges::any_of(*known, is_same)) return;
    }
    hits.push_back(std::move(hit));
  }

  const Entry& item_;
  std::span<const float> row_;
  const Shard& shard_;
  ShardAnswer& own_;
  Answer& answer_;
};

}  // namespace

Translator::Translator(const Snapshot& index, const scanning::Analysis& items)
    : items_(items), vocabulary_(index.vocabulary) {
  std::vector<std::string> missing;
  columns_ = matching_columns(index.feature_names, items.features.names, missing);
  const auto is_row = [](const Entry& entry) { return entry.content.medium == Medium::features; };
  if (!missing.empty() && index.has_medium(Medium::features) && std::ranges::any_of(items.entries, is_row)) {
    throw Error(fmt::format("the rows cannot be compared with {}, as they lack {}: {}", index.head.input,
                            counted(missing.size(), "column"), listed(missing, 3)));
  }
  if (items.vocabulary.empty()) return;
  std::unordered_map<std::string, Symbol> known;
  for (const std::string& word : vocabulary_) known.emplace(word, known.size());
  for (const std::string& word : items.vocabulary) {
    const auto [symbol, is_new] = known.try_emplace(word, vocabulary_.size());
    if (is_new) vocabulary_.push_back(word);
    symbols_.push_back(symbol->second);
  }
}

Member Translator::operator()(std::size_t entry) const {
  const Entry& own = items_.entries[entry];
  Member member{scanning::entries_in(items_.entries)(entry)};
  if (const std::vector<float> row = items_.features.row_of(own.content); !row.empty()) {
    for (const std::size_t column : columns_) member.row.push_back(row[column]);
  }
  if (own.content.medium != Medium::tokens) return member;
  const auto translated = std::make_shared<Entry>(own);
  for (Symbol& symbol : translated->content.sequence.symbols) symbol = symbols_[symbol];
  translated->content.aligned.clear();
  member.entry = translated;
  return member;
}

bool is_comparable(const Snapshot& index, const scanning::Content& content) {
  return index.has_medium(content.medium) || (content.clip && index.has_medium(Medium::audio));
}

Answer look_up(const Snapshot& index, const Member& item, scanning::ClipComparer& compare,
               LookupOptions options) {
  Answer answer;
  const scanning::Content& content = item.entry->content;
  answer.shards.push_back({index.base.get(), index.removed});
  if (index.recent) answer.shards.push_back({index.recent.get()});
  if (content.refusal != nullptr) return answer;

  std::vector<ShardLookup> lookups;
  std::vector<std::vector<std::size_t>> itself;
  for (ShardAnswer& own : answer.shards) {
    itself.push_back(options.leave_out_itself ? own.shard->with_file_of(*item.entry)
                                              : std::vector<std::size_t>());
    own.left_out.insert(own.left_out.end(), itself.back().begin(), itself.back().end());
    std::ranges::sort(own.left_out);
    lookups.emplace_back(item, own, answer).find_repeats(compare);
  }
  lookups[0].find_versions([](const Entry&) { return true; });
  if (index.recent)
    lookups[1].find_versions([&](const Entry& other) { return index.was_added(other.item.id); });
  for (std::size_t s = 0; s < lookups.size() && options.passages && content.score; ++s) {
    if (std::ranges::count(answer.shards[s].shard->catalogue.media(), Medium::melody) > 0)
      lookups[s].find_passages(itself[s]);
  }

  for (std::vector<Hit>* hits : {&answer.repeats, &answer.versions, &answer.passages}) {
    std::ranges::sort(*hits, {}, [](const Hit& hit) {
      return std::tuple(hit.is_excerpt, closeness_rank(hit), -hit.match.similarity,
                        std::string_view(hit.other->item.id));
    });
  }
  const auto holds_all = [](const Hit& hit) { return !hit.is_excerpt; };
  if (content.score && std::ranges::any_of(answer.repeats, holds_all)) answer.found_elsewhere = 1;
  return answer;
}

}  // namespace oddnote::indexing
