// Turns what the detectors said into results and findings that name items and labels.
#pragma once

#include <span>
#include <vector>

#include "scan/analysis.hpp"

namespace oddnote::scanning {

/// Makes an entry's row of `Report::items` under one label, as yet without an opinion.
class ItemResults {
 public:
  explicit ItemResults(const Analysis& analysis);
  ItemResult operator()(std::size_t entry, const std::string& label) const;

 private:
  const Analysis& analysis_;
  std::vector<std::size_t> cohorts_, families_;
};

struct Opinions {
  std::vector<ItemResult> items;     ///< one for each claim
  std::vector<Finding> findings;     ///< mislabels and outliers, then those about whole labels
  std::vector<std::size_t> item_of;  ///< for each of the first, its place in `items`
};

Opinions word_judgements(const Analysis& analysis, const Part& part, const Judgements& judgements,
                         const ItemResults& results);

/// The estimated share of wrong labels, and what it leaves out. `mixed` if there are other parts.
std::vector<std::string> judgement_notes(const Part& part, const Judgements& judgements, bool mixed);

std::vector<LabelResult> describe_labels(const Analysis& analysis, const Part& part,
                                         const Judgements& judgements);

/// What is known of an entry once its labels have been judged.
struct Standing {
  bool flagged = false;
  double score = 0;  ///< the worst over its labels
};

/// The repeats, and the findings of each file in scan/rules. `standings` has one for each entry.
std::vector<Finding> collection_findings(const Analysis& analysis, std::span<const Standing> standings,
                                         const Options& options);

/// Each entry that repeats a better one, with what it is to that very entry.
std::vector<detect::Copy> find_copies(const Analysis& analysis, std::span<const Standing> standings,
                                      const Options& options);

/// One for each copy. The standings help to choose the copy to keep.
std::vector<Finding> repeat_findings(const Analysis& analysis, std::span<const Standing> standings,
                                     const Options& options);

}  // namespace oddnote::scanning
