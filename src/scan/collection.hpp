// A collection made ready for the detectors of wrong labels. Scans and evaluations both start here.
#pragma once

#include <string>
#include <vector>

#include "core/judgement.hpp"
#include "detect/repeats/repeats.hpp"
#include "oddnote/options.hpp"
#include "scan/entry.hpp"

namespace oddnote::scanning {

/// The usable entries of one medium, as the detectors take them.
struct Part {
  Medium medium = Medium::none;
  std::vector<std::size_t> entries;  ///< item i of the part is `Collection::entries[entries[i]]`
  std::vector<std::string> labels;
  std::vector<Claim> claims;  ///< in order of item

  Matrix features;  ///< of audio and features
  std::vector<std::string> feature_names;
  std::vector<std::size_t> cohorts;
  bool probabilities = false;  ///< then `features` has a column for each label

  std::vector<Sequence> sequences;           ///< of the other media
  std::vector<std::vector<Symbol>> aligned;  ///< the same with their gaps, if the input was an alignment

  bool has_sequences() const { return medium != Medium::audio && medium != Medium::features; }
};

/// Entries stand in an order that depends on their content alone, uploads last.
struct Collection : Contents {
  std::vector<detect::Match> matches;  ///< between entries that repeat each other
  std::vector<Part> parts;
};

/// Reads the items, applies the verdicts, finds damage and repeats, and sorts what is left into parts.
Collection load_collection(Dataset dataset, const Options& options, std::vector<Item> uploads = {});

/// Calls the detector that suits the part. Throws `Error` if the method is for another medium.
Judgements judge_part(const Part& part, const JudgeOptions& options);

/// Whether a method judges rows of numbers, sequences, or both.
bool method_suits(std::string_view method, const Part& part);

/// Throws `Error` for an option that no input could make sense of.
void check_options(const Options& options);

}  // namespace oddnote::scanning
