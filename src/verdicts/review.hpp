// What people's verdicts make of a collection's items. Scans, exports and the page all go by this.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oddnote/finding.hpp"
#include "verdicts/subjects.hpp"

namespace oddnote::verdicts {

/// The outcome for one item.
struct Review {
  std::vector<std::string> labels;  ///< as they now are, sorted
  /// What became of labels of the input: another label, or "" if it was removed. The key "" adds one.
  std::map<std::string, std::string> changes;
  std::vector<std::string> confirmed;  ///< those of `labels` that a person vouches for
  std::vector<Kind> accepted;          ///< kinds of finding that they saw, and chose to keep the item with
  bool dropped = false;
  bool dropped_for_label = false;  ///< and not for damage or as a copy
  /// It is dropped only because another item holds it, so an export must find that item among those kept.
  bool dropped_as_copy = false;
  std::vector<Kind> dropped_for;  ///< the kinds of finding that the drop names
  std::string family;  ///< the `new_label` of a keep that answers `version`; empty if there is none

  bool operator==(const Review&) const = default;

  /// Replaces one of `labels`, or removes it if `replacement` is empty.
  void change_label(const std::string& label, const std::string& replacement);
  /// Whether a verdict says that this label is wrong; nothing if none speaks of it. A drop of an item with
  /// several labels says of none that it was wrong.
  std::optional<bool> overturns(const std::string& label) const;
  /// Whether a finding on this item has been dealt with.
  bool settles(const Finding& finding) const;
};

struct Reviews {
  std::vector<Review> items;       ///< one for each subject
  std::vector<Finding> stale;      ///< for the verdicts that should apply and do not
  std::vector<std::string> notes;  ///< on disagreements, and on drops that have nothing left to drop
};

/// Applies the verdicts in order of time. `index` is of `subjects`.
Reviews review(std::span<const Subject> subjects, const Subjects& index, std::span<const Verdict> verdicts);

/// An item's labels as one text, which is how a finding or a verdict names all of them.
std::string joined_labels(std::span<const std::string> labels);

}  // namespace oddnote::verdicts
