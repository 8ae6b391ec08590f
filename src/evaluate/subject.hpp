#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "oddnote/dataset.hpp"
#include "oddnote/options.hpp"
#include "scan/analysis.hpp"

namespace oddnote::evaluating {

/// One medium of one input, ready for the detectors.
struct Subject {
  /// The items under one set of features, and the methods to try on it.
  struct View {
    std::string features;  ///< its name, for tables
    scanning::Part part;   ///< every view has the same items and claims
    std::vector<std::string> methods;
  };

  std::string name;
  std::vector<std::string> ids;  ///< per item
  std::vector<View> views;       ///< the last holds what a scan with `auto` judges

  const scanning::Part& part() const { return views.back().part; }
};

/// A subject for each medium of the dataset that has two labels or more. Throws `Error` if none has.
std::vector<Subject> load_subjects(Dataset dataset, const Options& options, std::vector<std::string>& notes);

/// The subject without the items that are marked in `dropped`.
Subject without_items(const Subject& subject, const std::vector<bool>& dropped);

/// The subject under its columns that have "mfcc" in their name. No views, unless some have and some have
/// not.
Subject mfcc_only(const Subject& subject);

}  // namespace oddnote::evaluating
