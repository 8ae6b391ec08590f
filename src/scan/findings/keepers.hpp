// Chooses which of several copies to keep.
#pragma once

#include <span>
#include <vector>

#include "scan/findings/merits.hpp"

namespace oddnote::scanning {

/// What is known of an entry once its labels have been judged.
struct Standing {
  bool flagged = false;
  double score = 0;  ///< the worst over its labels
};

class KeeperChoice {
 public:
  /// `analysis` has come as far as `find_damage_and_repeats`.
  KeeperChoice(const Analysis& analysis, const Options& options);

  /// Whether copies have different labels, so that the choice among them needs the entries' standings.
  bool has_label_conflicts() const { return has_label_conflicts_; }

  /// The result of `detect::choose_keepers`. `standings` has one for each entry.
  Matches copies(const EntryAt& entry_at, std::span<const Standing> standings) const;

 private:
  Matches repeats_;
  Merits merits_;
  std::shared_ptr<ClipComparer> compare_;
  bool has_label_conflicts_;
};

}  // namespace oddnote::scanning
