#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "dataset/listing.hpp"

namespace oddnote::dataset {

/// Finds the music file that a cell names: by path, by bare name or by id, with or without its extension or
/// leading zeros.
class FileIndex {
 public:
  /// `listing` must outlive it.
  explicit FileIndex(const Listing& listing);

  struct Match {
    std::vector<const ListedFile*> files;  ///< those that fit best
    std::size_t folders = 0;               ///< how many of the cell's last folders they have too
    std::size_t cell_folders = 0;
    bool extension_differs = false;
  };

  /// With `in_part`, a name may also have more to it, as `clip_17_left.wav` has for `17`.
  Match find(std::string_view cell, bool in_part) const;

  const Listing& listing() const { return listing_; }
  bool empty() const { return by_stem_.empty(); }

 private:
  using Files = std::unordered_map<std::string, std::vector<const ListedFile*>>;

  const Files& by_part() const;

  const Listing& listing_;
  Files by_stem_;  // and by folder and stem, where many files share a stem
  mutable Files by_part_;
};

}  // namespace oddnote::dataset
