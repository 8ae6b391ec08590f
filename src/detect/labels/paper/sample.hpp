#pragma once

#include <cstddef>
#include <vector>

#include "detect/labels/labels.hpp"
#include "oddnote/matrix.hpp"

namespace oddnote::detect::lu {

/// A label with fewer items has no majority for one of them to differ from.
inline constexpr std::size_t kMinLabelItems = 3;

/// The claims that can be judged, one per row, with their labels numbered anew.
struct Sample {
  Matrix features;                         ///< each column has mean 0 and deviation 1, or is all 0
  std::vector<std::size_t> labels;         ///< per row
  std::vector<bool> confirmed;             ///< per row
  std::vector<std::size_t> source_claims;  ///< per row: its place in `LabelledRows::claims`
  std::vector<std::size_t> source_labels;  ///< per label: the number that it had

  std::size_t size() const { return labels.size(); }
  std::size_t label_count() const { return source_labels.size(); }
};

/// Keeps the labels that have at least `kMinLabelItems` items.
Sample make_sample(const LabelledRows& rows);

}  // namespace oddnote::detect::lu
