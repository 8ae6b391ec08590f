// Finds the entries of an index by id, file, label and group.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "detect/repeats/key_index.hpp"
#include "scan/ties.hpp"

namespace oddnote::indexing {

/// Keys are hashes, so check an entry where another would do harm. Only `with_id` and `with_file` give those
/// that a verdict drops.
class Catalogue {
 public:
  using Postings = std::span<const detect::KeyIndex::Posting>;

  Catalogue() = default;
  Catalogue(std::span<const scanning::Entry> entries, const Grouping& repeats);

  Postings with_id(std::string_view id) const;
  /// Those with the item's content under the item's file name.
  Postings with_file(const scanning::Entry& item) const;
  Postings with_label(std::string_view label) const;
  Postings in_group(const Item& item, const Membership& membership, std::string_view split) const;
  /// The set of repeats whose first entry is `first`; empty if that entry has no repeats.
  Postings repeating(std::size_t first) const;
  /// Some of the recordings, evenly spread.
  std::span<const std::size_t> some_clips() const { return some_clips_; }

  const std::vector<std::string>& splits() const { return splits_; }
  const std::vector<Medium>& media() const { return media_; }
  bool has_labels() const { return has_labels_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(keys_, some_clips_, splits_, media_, has_labels_);
  }

 private:
  detect::KeyIndex keys_;
  std::vector<std::size_t> some_clips_;
  std::vector<std::string> splits_;
  std::vector<Medium> media_;
  bool has_labels_ = false;
};

/// At most `most` places below `count`, evenly spread.
std::vector<std::size_t> spread_over(std::size_t count, std::size_t most);

}  // namespace oddnote::indexing
