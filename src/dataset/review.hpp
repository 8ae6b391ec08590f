// What a person's verdicts make of a collection's items. Scans and exports both go by this.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oddnote/report.hpp"

namespace oddnote::dataset {

struct Subject {
  std::string_view id;
  std::string_view content;
  std::span<const std::string> labels;  ///< as the input has them, sorted
};

/// The outcome for one item.
struct Review {
  std::vector<std::string> labels;     ///< after relabelling, sorted
  std::vector<std::string> confirmed;  ///< those of them that the person vouches for
  std::vector<Kind> accepted;          ///< kinds of finding that they saw, and chose to keep the item with
  bool dropped = false;

  /// Whether a finding on this item has been dealt with.
  bool settles(const Finding& finding) const;
};

struct Unapplied {
  const Verdict* verdict = nullptr;
  bool gone = false;  ///< else the item's content or label has changed
};

struct Reviews {
  std::vector<Review> items;  ///< one for each subject
  std::vector<Unapplied> unapplied;
};

/// Applies the verdicts in order. One that a later verdict on the same item makes moot is not `unapplied`.
Reviews review(std::span<const Subject> subjects, std::span<const Verdict> verdicts);

/// An item's labels as one text, which is how a finding or a verdict names all of them.
std::string joined_labels(std::span<const std::string> labels);

}  // namespace oddnote::dataset
