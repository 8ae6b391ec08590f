#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace oddnote {

/// A named partition of the items, which are numbered from 0: by artist, album, speaker, repeat or version.
struct Grouping {
  std::string name;
  std::vector<std::size_t> first;  ///< for each item, the first member of its group, which may be itself

  /// The groups of two members or more, in order of their first.
  std::vector<std::vector<std::size_t>> groups() const;
  /// For each item, its place among `groups` from 1, or 0 if it is by itself.
  std::vector<std::size_t> numbers() const;
  /// The same partition of `items` alone, which are numbered anew.
  Grouping among(std::span<const std::size_t> items) const;
};

/// The partition of `items` items that ties whatever one of `groupings` does.
Grouping joined(std::string name, std::size_t items, std::span<const Grouping> groupings);

}  // namespace oddnote
