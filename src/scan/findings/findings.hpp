// Turns what the detectors said into results and findings that name items and labels.
#pragma once

#include <span>
#include <vector>

#include "scan/collection.hpp"

namespace oddnote::scanning {

/// What is known of an entry once its labels have been judged.
struct Standing {
  bool flagged = false;
  double score = 0;  ///< the worst over its labels
};

/// Adds the part's rows of `Report::items`, and its mislabels, outliers and findings about whole labels.
void report_judgements(const Collection& collection, const Part& part, const Judgements& judgements,
                       Report& report);

/// Adds the part's rows of `Report::labels`.
void report_labels(const Collection& collection, const Part& part, const Judgements& judgements,
                   Report& report);

/// An entry's row of `Report::items` under one label, as yet without an opinion.
ItemResult item_result(const Entry& entry, const std::string& label);

/// Adds a finding for each copy. `standings` has one for each entry, and helps to choose the copy to keep.
void report_repeats(const Collection& collection, std::span<const Standing> standings, Report& report);

/// Adds a finding for each item whose repeats or artist lie mainly in another split.
void report_leaks(const Collection& collection, Report& report);

/// Adds a finding for each label that looks like another spelling of a commoner one.
void report_spellings(const Collection& collection, Report& report);

}  // namespace oddnote::scanning
