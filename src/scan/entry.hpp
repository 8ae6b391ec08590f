#pragma once

#include <memory>
#include <string>
#include <vector>

#include "audio/clip_summary.hpp"
#include "dataset/review.hpp"
#include "oddnote/dataset.hpp"

namespace oddnote::scanning {

/// An item with its content. A file of several tunes makes several entries.
struct Entry {
  Item item;
  std::size_t row = 0;                 ///< its item's place in the input, from 1
  std::vector<std::size_t> more_rows;  ///< later rows that list it again
  Medium medium = Medium::none;
  std::string content;   ///< a hash, which tells whether a verdict still applies
  std::string unjudged;  ///< why its labels cannot be judged, if they cannot
  std::string refusal;   ///< a stable word for why it has no content, if it has none
  std::string remarks;   ///< what its reader skipped or assumed

  std::vector<float> features;
  Sequence sequence;
  std::vector<Symbol> aligned;  ///< the sequence with its gaps, if it came aligned
  std::unique_ptr<audio::ClipSummary> clip;

  dataset::Review review;
  std::optional<std::vector<std::string>> filed;  ///< as `ItemResult::filed`
  bool in_book = false;
  bool upload = false;  ///< it is being checked against the others
  bool damaged = false;
  std::size_t first_copy = 0;  ///< the first entry of its cluster of repeats, which may be itself
  std::size_t cohort = 0;      ///< as `ItemResult::cohort`

  /// Marks it as having no usable content.
  void refuse(std::string cause, std::string reason);
  bool has_sequence() const { return !sequence.symbols.empty(); }
  /// Its labels as one text, for a finding.
  std::string label() const;
  /// A finding about it, with the item's own fields filled in.
  Finding finding(Kind kind, std::string cause, std::string reason) const;
};

/// The entries of a dataset, and what reading them brought up.
struct Contents {
  std::vector<Entry> entries;
  std::vector<std::string> feature_names;
  std::vector<std::string> vocabulary;
  std::vector<Finding> findings;
  std::vector<std::string> notes;
};

/// Text as a sentence: with a capital and a full stop.
std::string sentence(std::string text);

}  // namespace oddnote::scanning
