#include "index/catalogue.hpp"

#include <set>

#include "core/random.hpp"
#include "io/hash.hpp"

namespace oddnote::indexing {
namespace {

constexpr std::size_t kSampledClips = 100;

enum class Field : std::uint8_t { id, file, label, group, repeat };

std::uint64_t key_of(Field field, std::initializer_list<std::string_view> texts) {
  auto key = static_cast<std::uint64_t>(field);
  for (const std::string_view text : texts) key = Random::mix(key + io::hash_bytes(text).low);
  return key;
}

std::uint64_t file_key(const scanning::Entry& entry) {
  const std::string_view path = entry.item.file.native();
  return key_of(Field::file,
                {entry.content.hash, path.substr(path.rfind('/') + 1), entry.item.within.member});
}

std::uint64_t repeat_key(std::size_t first) { return key_of(Field::repeat, {std::to_string(first)}); }

}  // namespace

std::vector<std::size_t> spread_over(std::size_t count, std::size_t most) {
  std::vector<std::size_t> places(std::min(count, most));
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = i * count / places.size();
  return places;
}

Catalogue::Catalogue(std::span<const scanning::Entry> entries, const Grouping& repeats) {
  std::vector<detect::KeyIndex::Posting> postings;
  postings.reserve(3 * entries.size());  // most have an id, a file and a label
  std::vector<std::size_t> clips;
  std::set<std::string_view> splits;
  std::set<Medium> media;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const scanning::Entry& entry = entries[i];
    const Item& item = entry.item;
    postings.push_back({key_of(Field::id, {item.id}), i});
    if (!item.file.empty()) postings.push_back({file_key(entry), i});
    if (entry.review().dropped) continue;
    for (const std::string& label : entry.labels()) postings.push_back({key_of(Field::label, {label}), i});
    has_labels_ |= !entry.labels().empty();
    if (entry.content.clip) clips.push_back(i);
    if (entry.content.medium != Medium::none) media.insert(entry.content.medium);
    if (entry.content.clip && entry.content.medium == Medium::chords) media.insert(Medium::audio);
    if (item.split.empty()) continue;
    splits.insert(item.split);
    for (const Membership& membership : item.groups) {
      if (const std::string group = scanning::group_key(item, membership); !group.empty())
        postings.push_back({key_of(Field::group, {membership.grouping, group, item.split}), i});
    }
  }
  for (const std::vector<std::size_t>& group : repeats.groups()) {
    for (const std::size_t i : group) postings.push_back({repeat_key(repeats.first[i]), i});
  }
  keys_ = detect::KeyIndex(std::move(postings));
  for (const std::size_t place : spread_over(clips.size(), kSampledClips))
    some_clips_.push_back(clips[place]);
  splits_.assign(splits.begin(), splits.end());
  media_.assign(media.begin(), media.end());
}

Catalogue::Postings Catalogue::with_id(std::string_view id) const {
  return keys_.find(key_of(Field::id, {id}));
}

Catalogue::Postings Catalogue::with_file(const scanning::Entry& item) const {
  return keys_.find(file_key(item));
}

Catalogue::Postings Catalogue::with_label(std::string_view label) const {
  return keys_.find(key_of(Field::label, {label}));
}

Catalogue::Postings Catalogue::in_group(const Item& item, const Membership& membership,
                                        std::string_view split) const {
  return keys_.find(
      key_of(Field::group, {membership.grouping, scanning::group_key(item, membership), split}));
}

Catalogue::Postings Catalogue::repeating(std::size_t first) const { return keys_.find(repeat_key(first)); }

}  // namespace oddnote::indexing
