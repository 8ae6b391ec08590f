// The first step of a scan: what each item holds.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/chromagram.hpp"
#include "core/feature_rows.hpp"
#include "core/fingerprint.hpp"
#include "core/health.hpp"
#include "core/holdings.hpp"
#include "core/stream_info.hpp"
#include "notation/notation.hpp"
#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"
#include "oddnote/rule.hpp"
#include "verdicts/review.hpp"

namespace oddnote::scanning {

/// What the searches for damage and repeats need of a recording.
struct Clip {
  StreamInfo info;
  Health health;
  Fingerprint fingerprint;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(info, health, fingerprint);
  }
};

struct Content {
  Medium medium = Medium::none;
  std::string hash;
  const Rule* refusal = nullptr;  ///< of the kind `unreadable` or `missing`, if it has no content
  std::string flaw;               ///< why it cannot be judged, if it cannot
  std::string remarks;            ///< what its reader skipped or assumed
  std::string title;
  std::string book;  ///< as `ItemResult::book`

  std::size_t feature_row = 0;  ///< in `Features::rows`, if it has features
  Sequence sequence;
  std::vector<Symbol> aligned;  ///< the sequence with its gaps, if it came aligned
  std::shared_ptr<const Clip> clip;
  std::shared_ptr<const Chromagram> chromagram;  ///< of a recording or a chroma table, among versions
  std::shared_ptr<const ScoreSketch> score;
  Holdings holdings;  ///< of a piece that was read from notation
  std::optional<notation::Fault> fault;
  std::optional<notation::Timeline> timeline;
  bool whole_file = false;  ///< it is notation, and `hash` is of all the bytes of its file

  bool has_features() const { return medium == Medium::audio || medium == Medium::features; }
  bool has_sequence() const { return !sequence.symbols.empty(); }
  /// Whether it is a score, a sheet or a row of symbols.
  bool is_notation() const { return !clip && (score || has_sequence()); }
};

/// A finding about an item that is filed under `labels`.
Finding finding_on(const Item& item, std::span<const std::string> labels, RuleId rule, std::string reason);

/// An item with its content. A file of several tunes makes several.
struct Entry {
  Item item;
  std::vector<std::size_t> rows;  ///< those of the input that list it, from 1
  Content content;

  // `apply_verdicts` fills in these two for the few entries that need them.
  std::string copy_mark;  ///< what follows the hash in `identity`, if other entries have the same
  std::shared_ptr<const verdicts::Review> reviewed;

  /// As `ItemResult::content`.
  std::string identity() const { return content.hash + copy_mark; }
  /// What verdicts say of it. For its labels, ask `labels`.
  const verdicts::Review& review() const;
  /// After the verdicts. `item.labels` are those of the input.
  const std::vector<std::string>& labels() const { return reviewed ? reviewed->labels : item.labels; }
  /// As one text.
  std::string label() const { return verdicts::joined_labels(labels()); }
  bool shares_a_label(const Entry& other) const {
    return std::ranges::find_first_of(labels(), other.labels()) != labels().end();
  }
  Finding finding(RuleId rule, std::string reason) const {
    return finding_on(item, labels(), rule, std::move(reason));
  }
};

struct Features {
  std::vector<std::string> names;
  FeatureRows rows;

  /// Empty if the content has no features.
  std::vector<float> row_of(const Content& content) const {
    return content.has_features() && content.feature_row < rows.rows ? rows.row(content.feature_row)
                                                                     : std::vector<float>();
  }
};

/// What a step has to tell, beside its result.
struct Remarks {
  std::vector<Finding> findings;
  std::vector<std::string> notes;

  void add(Remarks more);
};

struct Contents {
  std::vector<Entry> items;
  Features features;
  std::vector<std::string> vocabulary;
  Remarks remarks;
};

/// Reads every item of a dataset. Ids come out unique.
Contents read_contents(Dataset dataset, const Options& options, notation::Keep keep = notation::Keep::melody);

}  // namespace oddnote::scanning
