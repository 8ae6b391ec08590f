// What a report needs of a collection as a whole. It is taken before the labels are judged, so that the
// entries need not be in memory from then on.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "scan/findings/keepers.hpp"

namespace oddnote::scanning {

struct Survey {
  /// Leaves `analysis` with its entries, features, vocabulary, groupings and indexes.
  Survey(Analysis& analysis, const Options& options);

  std::size_t size() const { return outlines.size(); }
  std::string_view identity(std::size_t entry) const;
  /// An entry's row of `Report::items` under one label, as yet without an opinion.
  ItemResult item(std::size_t number, const Entry& entry, const std::string& label) const;

  struct Outline {
    std::size_t identity_end = 0;  ///< in `identities`
    std::size_t labels = 0;        ///< how many it has
    std::size_t cohort = 0;
    std::size_t family = 0;
    std::optional<double> found_elsewhere;
  };

  std::vector<Finding> rule_findings;  ///< of each file in scan/rules
  KeeperChoice keepers;
  Matches dropped_copies;  ///< each entry that a verdict drops as a copy, with what it repeats
  std::shared_ptr<ClipComparer> compare;
  std::vector<Outline> outlines;  ///< of each entry
  /// All in one text, since many small ones would keep the memory between them from the system.
  std::string identities;
  /// By id, of the entries on which verdicts may settle findings.
  std::unordered_map<std::string, std::shared_ptr<const verdicts::Review>> reviews;
  ReviewState verdict_counts;
  std::size_t remarked = 0;  ///< entries of which their reader skipped or assumed something

  Selection selection;
  Damage damage;
  std::vector<Part> parts;
  std::vector<Verdict> verdicts;
  std::vector<std::string> vocabulary;
  Remarks remarks;

  /// Whoever keeps the entries sets these two.
  EntryAt entry_at;
  std::function<std::optional<std::size_t>(std::string_view)> with_id;
};

}  // namespace oddnote::scanning
