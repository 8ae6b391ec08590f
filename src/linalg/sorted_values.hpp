#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace oddnote::linalg {

/// Ascending finite numbers, laid out as a B-tree whose nodes are searched by vector comparisons.
class SortedValues {
 public:
  SortedValues() = default;
  /// There is at least one value.
  explicit SortedValues(std::vector<float> values);

  /// For each of the finite `queries`, the place of the last value that is no greater, or else 0.
  void find(std::span<const float> queries, std::span<std::uint32_t> places) const;

  void serialize(auto& archive) { archive(levels_); }

 private:
  std::vector<std::vector<float>> levels_;  ///< from the root down; each is padded to whole nodes
};

}  // namespace oddnote::linalg
