// Turns what the detectors said into results and findings that name items and labels.
#pragma once

#include <span>
#include <vector>

#include "scan/survey.hpp"

namespace oddnote::scanning {

/// What a report says of an entry by itself, under one label. `unjudged` is as in `Damage`.
ItemResult item_result(const Entry& entry, const std::string& label, const std::string& unjudged);

struct Opinions {
  std::vector<Finding> findings;     ///< mislabels and outliers, then those about whole labels
  std::vector<std::size_t> item_of;  ///< for each of the first, its claim
};

/// The mislabel or outlier that a judgement on one label of `entry` raises. The entry need not be in the
/// part.
Finding claim_finding(const EntryAt& entry_at, const Part& part, const Entry& entry, const std::string& label,
                      const Judgement& judgement);

/// `ItemResult::suggested_label`, from such a finding.
std::string suggested_label(const Part& part, const Finding& finding);

/// Also fills in `items`, one for each claim.
Opinions word_judgements(const Survey& survey, const Part& part, const Judgements& judgements,
                         std::span<ItemResult> items);

std::vector<LabelResult> describe_labels(const Survey& survey, const Part& part,
                                         const Judgements& judgements);

/// The findings on the `copies` that `KeeperChoice` gave.
std::vector<Finding> repeat_findings(const EntryAt& entry_at, const Matches& copies);

/// `Report::proofs`, given the findings that the report lists.
std::vector<Proof> unlisted_proofs(const Survey& survey, const Matches& copies,
                                   std::span<const Finding> listed);

/// What `item` is to `other`, in words. The match has the item as a, and has been proved.
Finding repeat_finding(const Entry& item, const Entry& other, const detect::Match& match);

Finding version_finding(const Entry& entry, const Entry& other, const detect::Match& link);

/// That `entry` is tied to `other`, which is in another split: as a repeat, as a version, or by a `grouping`.
Finding leak_finding(const Entry& entry, const Item& other, RuleId rule, std::string_view grouping = {});

/// Whether the match is so common that it is only counted: equal sheets or single lines under one label.
bool is_expected(const Entry& item, const Entry& other, const detect::Match& match);

}  // namespace oddnote::scanning
