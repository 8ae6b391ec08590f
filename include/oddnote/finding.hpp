#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace oddnote {

/// Kinds of finding, in the order that reports list them.
enum class Kind : std::uint8_t {
  unreadable,      ///< the file is there, but nothing in it can be used
  missing,         ///< a row names a file that is not there
  damage,          ///< the sound is broken, certainly or nearly so
  leak,            ///< a repeat or an artist on both sides of a split
  repeat,          ///< a copy of `other_id`, which is the one to keep
  mislabel,        ///< fits another label
  outlier,         ///< fits no label
  duplicate_id,    ///< several rows share an id
  label_spelling,  ///< two labels look like one
  label_overlap,   ///< two labels hold items that cannot be told apart
  label_cluster,   ///< a label holds a tight cluster that sits apart from its other items
  stale_verdict,   ///< a verdict on an item that has since changed or gone
  unlisted,        ///< a file that has no row in the manifest
  oddity,          ///< unusual but usable sound
};
inline constexpr int kKindCount = static_cast<int>(Kind::oddity) + 1;

std::string_view kind_name(Kind kind);
std::optional<Kind> kind_from_name(std::string_view name);

/// A stretch of an item: seconds of audio, or symbol positions from 0. The end is exclusive.
struct Span {
  double start = 0;
  double end = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(start, end);
  }
};

/// Another item that bears on a finding.
struct Related {
  std::string id;
  std::string label;
  double similarity = 0;  ///< from 0 to 1
};

/// A label that an item may belong under.
struct Suggestion {
  std::string label;
  double probability = 0;
};

/// One thing that is wrong, with its reason and evidence.
struct Finding {
  Kind kind = Kind::outlier;
  std::string id;        ///< empty in a finding about a whole label
  std::string other_id;  ///< the copy to keep, or the item across the split
  std::string label;
  std::string other_label;  ///< the suggested, conflicting or overlapping label
  std::string cause;        ///< a stable word for programs, such as `dropouts` or `excerpt`
  std::string reason;       ///< a sentence for people
  std::string evidence;     ///< the fields below, and other measurements, in words
  double score = 1;         ///< from 0 to 1; ranks findings within a kind

  std::optional<Span> span;      ///< the damage, the overlap with `other_id`, or the passage that disagrees
  std::optional<double> offset;  ///< the second in `other_id` at which this item's time 0 falls
  std::vector<Related> related;  ///< nearest items, or the members of a cluster
  std::vector<Suggestion> suggestions;  ///< best first
};

}  // namespace oddnote
