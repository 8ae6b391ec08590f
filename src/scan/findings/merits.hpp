// Ranks the entries that repeat each other, to say which of two equal copies stays.
#pragma once

#include <compare>
#include <string>
#include <tuple>
#include <unordered_map>

#include "scan/analysis.hpp"

namespace oddnote::scanning {

/// Of a folder that is copied: its items, its tags, and how short and how early its name is.
using FolderRank = std::tuple<std::size_t, std::size_t, std::ptrdiff_t, std::size_t>;

/// The first member that differs decides, and the larger wins. A better copy still claims a worse one of
/// more merit, so between unequal copies this only saves comparisons.
struct Merit {
  bool undamaged = false;
  bool is_no_link = false;     ///< a link breaks if its target goes
  std::size_t preference = 0;  ///< 0 under none of the folders of `--prefer`, and most under the first
  double bit_rate = 0;         ///< coarsely; infinite if it is lossless
  std::size_t album_tracks = 0;
  FolderRank folder;
  std::size_t tags = 0;
  bool label_stands = false;
  bool has_label = false;
  long label_fit = 0;
  std::ptrdiff_t brevity = 0;  ///< of its id: "a.wav" came before "a (1).wav"

  auto operator<=>(const Merit&) const = default;  // NOLINT(modernize-use-nullptr): there is no pointer
};

using Merits = std::unordered_map<std::size_t, Merit>;

/// For each entry that a repeat names, but for `label_stands` and `label_fit`.
Merits merits_of(const Analysis& analysis, const Options& options);

/// A clause on why a keeper wins over its equal, or nothing if that would tell a person little.
std::string why_it_stays(const Merit& keeper, const Merit& copy);

}  // namespace oddnote::scanning
