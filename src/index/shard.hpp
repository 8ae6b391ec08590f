// A shard: the indexes of all detectors over one set of entries.
#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "index/catalogue.hpp"
#include "index/inventory.hpp"
#include "index/label_judge.hpp"
#include "index/records.hpp"
#include "scan/analysis.hpp"

namespace oddnote::indexing {

/// Its entries never change, and any number of threads may ask it.
class Shard {
 public:
  /// `analysis` has come as far as `find_families`.
  Shard(scanning::Analysis analysis, Inventory inventory);
  /// From what `save` wrote.
  explicit Shard(const Flat<char>& bytes);
  void save(const FlatWriter::Sink& sink) const { save(sink, features.rows); }
  /// The same in a scratch file, from where only what is asked for comes into memory. Null if the temporary
  /// folder does not take it. Bytes that were handed over in memory are left out.
  std::shared_ptr<Shard> on_disk() const;

  std::optional<std::size_t> with_id(std::string_view id) const;
  /// The entries that are the item's very file, or the same part of it.
  std::vector<std::size_t> with_file_of(const scanning::Entry& item) const;
  /// The entry's set of repeats, itself included; empty if it has none.
  Catalogue::Postings repeating(std::size_t entry) const {
    return catalogue.repeating(groupings.repeats.first[entry]);
  }
  scanning::EntryAt entry_at() const {
    return [this](std::size_t i) { return records[i]; };
  }

  /// Keeps what a scan has learned of each of its parts.
  void keep(std::span<const scanning::Part> parts, std::vector<scanning::Learned> learned);
  /// Builds the models of the labels that the scan has not left behind. Returns whether there were any.
  bool learn(const Options& options) const;
  /// After `learn`. Null if no entry is of this medium.
  std::shared_ptr<const LabelJudge> judge_of(Medium medium) const;
  /// Made on the first call.
  const scanning::Part& whole_part(Medium medium, const Options& options) const;

  Records records;
  scanning::Features features;
  Catalogue catalogue;
  Inventory inventory;
  std::vector<std::string> vocabulary;
  scanning::Groupings groupings;
  scanning::RepeatSearch repeats;
  scanning::VersionSearch versions;
  detect::VoiceIndex voices;

 private:
  void save(const FlatWriter::Sink& sink, const FeatureRows& rows) const;
  std::vector<scanning::Part> make_parts(const Options& options) const;

  mutable std::mutex mutex_;                                       // guards what follows
  mutable std::shared_ptr<const std::vector<LabelJudge>> judges_;  // null until the labels are looked at
  mutable std::vector<scanning::Part> parts_;
};

/// Indexes entries whose verdicts have been applied, without judging their labels.
std::shared_ptr<const Shard> make_shard(scanning::Analysis collected, const Options& options,
                                        Inventory inventory = {});

}  // namespace oddnote::indexing
