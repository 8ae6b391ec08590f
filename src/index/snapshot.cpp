#include "index/snapshot.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "index/open.hpp"
#include "scan/option_words.hpp"

namespace oddnote::indexing {
namespace {

// Bystanders are unrelated entries in the recent shard, which set the scale of closeness between pieces.
constexpr std::size_t kBystanderLabels = 48;
constexpr std::size_t kBystandersOfALabel = 6;
constexpr std::size_t kMostRelatives = 32;  // of one changed entry
// A model of features stays good while no label has grown or shrunk by more than this share.
constexpr double kSlightChange = 0.1;

bool is_removed(const Snapshot& snapshot, std::size_t entry) {
  return std::ranges::binary_search(snapshot.removed, entry);
}

bool has_pieces(const Shard& shard) {
  return std::ranges::any_of(shard.catalogue.media(), [](Medium medium) {
    return medium != Medium::audio && medium != Medium::features;
  });
}

// The entries of the base that the recent shard holds too. The copies of a removed entry are among them,
// since it may have stood for them.
std::set<std::size_t> companions(const Snapshot& snapshot) {
  const Shard& base = *snapshot.base;
  std::set<std::size_t> entries;
  const auto add = [&](Catalogue::Postings postings, std::size_t most) {
    for (const std::size_t place : spread_over(postings.size(), most)) entries.insert(postings[place].item);
  };
  const auto add_label_mates = [&](const Entry& entry, std::size_t most) {
    for (const std::string& label : entry.labels()) add(base.catalogue.with_label(label), most);
  };
  for (const std::size_t entry : snapshot.removed) add(base.repeating(entry), kMostRelatives);
  if (has_pieces(base)) {
    for (const Member& member : snapshot.added) add_label_mates(*member.entry, kMostRelatives);
    for (const std::size_t entry : spread_over(base.records.size(), kBystanderLabels * kBystandersOfALabel)) {
      const std::shared_ptr<const Entry> bystander = base.records[entry];
      if (bystander->labels().empty()) entries.insert(entry);
    }
    for (const std::size_t entry : spread_over(base.records.size(), kBystanderLabels))
      add_label_mates(*base.records[entry], kBystandersOfALabel);
  }
  std::erase_if(entries, [&](std::size_t entry) { return is_removed(snapshot, entry); });
  return entries;
}

bool judged_by_features(const Shard& base, const Entry& entry) {
  const auto judge = base.judge_of(entry.content.medium);
  return entry.item.label_kind == LabelKind::classes &&
         (judge != nullptr ? !judge->judges_pieces() : entry.content.has_features());
}

bool outdates_the_base(const Snapshot& snapshot) {
  const Shard& base = *snapshot.base;
  std::map<std::string, std::size_t> changes;
  const auto count = [&](const Entry& entry) {
    if (!judged_by_features(base, entry)) return;
    for (const std::string& label : entry.labels()) ++changes[label];
  };
  for (const std::size_t entry : snapshot.removed) count(*base.records[entry]);
  for (const Member& member : snapshot.added) {
    if (std::ranges::count(base.catalogue.media(), member.entry->content.medium) == 0) return true;
    count(*member.entry);
  }
  return std::ranges::any_of(changes, [&](const auto& change) {
    return change.second > kSlightChange * base.catalogue.with_label(change.first).size();
  });
}

template <class Entries>
std::shared_ptr<const Shard> shard_of(const Snapshot& snapshot, const Entries& from_base,
                                      const Options& options) {
  scanning::Analysis analysis{scanning::Selection(options)};
  analysis.vocabulary = snapshot.vocabulary;
  analysis.features.names = snapshot.feature_names;
  Matrix rows(0, snapshot.feature_names.size());
  const auto add = [&](const Entry& entry, std::span<const float> row) {
    analysis.entries.emplace_back(entry).content.feature_row = rows.rows;
    rows.values.insert(rows.values.end(), row.begin(), row.end());
    rows.rows += row.empty() ? 0 : 1;
  };
  analysis.entries.reserve(from_base.size() + snapshot.added.size());
  for (const std::size_t i : from_base) {
    const std::shared_ptr<const Entry> entry = snapshot.base->records[i];
    add(*entry, snapshot.base->features.row_of(entry->content));
  }
  for (const auto& [entry, row] : snapshot.added) add(*entry, row);
  analysis.features.rows = std::move(rows);
  scanning::sort_by_content(analysis.entries);
  return make_shard(std::move(analysis), options);
}

void merge(Snapshot& snapshot) {
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < snapshot.base->records.size(); ++i) {
    if (!is_removed(snapshot, i)) kept.push_back(i);
  }
  snapshot.base = shard_of(snapshot, kept, snapshot.options);
  snapshot.folder.clear();
  snapshot.removed.clear();
  snapshot.added.clear();
  snapshot.recent.reset();
}

}  // namespace

bool Snapshot::was_added(std::string_view id) const {
  return std::ranges::any_of(added, [&](const Member& member) { return member.entry->item.id == id; });
}

bool Snapshot::contains(std::string_view id) const {
  const std::optional<std::size_t> entry = base->with_id(id);
  return (entry && !is_removed(*this, *entry)) || was_added(id);
}

bool Snapshot::has_medium(Medium medium) const {
  return std::ranges::count(base->catalogue.media(), medium) > 0;
}

void Snapshot::learn() const {
  if (base->learn(options) && !folder.empty()) save_index(*this, folder);
  if (recent && has_pieces(*recent)) recent->learn(recent_options);
}

std::shared_ptr<Snapshot> make_snapshot(Report head, Options options, std::shared_ptr<const Shard> base) {
  options.monitor = {};
  options.remote = {};
  options.against.clear();
  options.references.clear();
  options.baseline.clear();
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->head = {std::move(head.input), std::move(head.source), options.method, options.seed,
                    scanning::options_in_words(options)};
  snapshot->options = std::move(options);
  snapshot->vocabulary = base->vocabulary;
  snapshot->feature_names = base->features.names;
  snapshot->base = std::move(base);
  return snapshot;
}

std::shared_ptr<const Snapshot> changed(const Snapshot& before, std::span<const std::string> removed,
                                        std::vector<Member> added) {
  const auto after = std::make_shared<Snapshot>(before);
  const std::set<std::string_view> ids(removed.begin(), removed.end());
  std::erase_if(after->added, [&](const Member& member) { return ids.contains(member.entry->item.id); });
  for (const std::string_view id : ids) {
    const std::optional<std::size_t> entry = before.base->with_id(id);
    if (entry && !is_removed(before, *entry)) after->removed.push_back(*entry);
  }
  std::ranges::sort(after->removed);
  std::ranges::move(added, std::back_inserter(after->added));

  // Each change builds the recent shard again, so the two costs balance near the root of the size.
  const auto size = static_cast<double>(before.base->records.size());
  const bool many = after->added.size() + after->removed.size() > std::sqrt(2 * size);
  const std::set<std::size_t> beside = many ? std::set<std::size_t>() : companions(*after);
  if (many || 4 * (beside.size() + after->added.size()) > size || outdates_the_base(*after)) {
    merge(*after);
    return after;
  }
  after->recent_options = after->options;
  after->recent_options.labels_name = "piece";  // it only judges labels that name pieces
  after->recent = shard_of(*after, beside, after->recent_options);
  return after;
}

}  // namespace oddnote::indexing
