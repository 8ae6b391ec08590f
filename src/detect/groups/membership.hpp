#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "detect/groups/groups.hpp"

namespace oddnote::detect {

/// The sequences and their claims, looked up by label and by item.
struct Membership {
  std::span<const Sequence> sequences;
  std::span<const Claim> claims;
  std::span<const std::size_t> families;
  std::vector<std::vector<std::size_t>> of_label;
  std::vector<std::vector<std::size_t>> of_item;

  explicit Membership(const LabelledSequences& data)
      : sequences(data.sequences),
        claims(data.claims),
        families(data.families),
        of_label(data.label_count),
        of_item(data.sequences.size()) {
    for (std::size_t c = 0; c < claims.size(); ++c) {
      of_label[claims[c].label].push_back(c);
      of_item[claims[c].item].push_back(c);
    }
  }

  std::size_t item_count() const { return of_item.size(); }

  bool holds(std::size_t label, std::size_t item) const {
    return std::ranges::any_of(of_item[item], [&](std::size_t c) { return claims[c].label == label; });
  }

  /// Whether two items are one, or share a label.
  bool together(std::size_t a, std::size_t b) const {
    return a == b ||
           std::ranges::any_of(of_item[a], [&](std::size_t c) { return holds(claims[c].label, b); });
  }
};

}  // namespace oddnote::detect
