// A collection made ready for the detectors of wrong labels.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/judgement.hpp"
#include "detect/labels/model.hpp"
#include "scan/damage.hpp"
#include "scan/ties.hpp"
#include "scan/version_search.hpp"

namespace oddnote::detect {
enum class LabelMeaning : std::uint8_t;
}

namespace oddnote::scanning {

struct Learned;

/// The usable entries of one medium, as the detectors take them.
struct Part {
  Medium medium = Medium::none;
  std::vector<std::size_t> entries;  ///< item i of the part is `Collection::entries[entries[i]]`
  std::vector<std::string> labels;
  std::vector<Claim> claims;  ///< in order of item
  /// Claims that verdicts overturned. An entry that was dropped for its label is an item with no other claim.
  std::vector<Claim> rejected;
  Groupings groupings;                  ///< of the part's items
  std::vector<std::size_t> test_items;  ///< those of the test split

  LabelKind label_kind = LabelKind::classes;
  std::vector<double> numbers;  ///< per label, if they are numbers; NaN for one that is none
  std::vector<std::string> raters;
  std::vector<detect::RaterVote> votes;  ///< if several raters each gave the items one label

  FeatureRows features;  ///< of audio and features
  std::vector<std::string> feature_names;
  bool probabilities = false;  ///< then `features` has a column for each label

  std::vector<Sequence> sequences;              ///< of the other media
  std::vector<std::vector<Symbol>> aligned;     ///< the same with their gaps, if the input was an alignment
  std::shared_ptr<const IndexedPieces> pieces;  ///< holds its sequences, and perhaps those of other entries
  detect::LabelMeaning meaning{};               ///< of the labels of its sequences
  bool by_style = false;  ///< its sequences' labels name styles, which `features` then describe

  bool has_sequences() const { return medium != Medium::audio && medium != Medium::features; }
  /// The same with only these of its items, which are in order. The labels keep their numbers.
  Part among(std::span<const std::size_t> items) const;
};

struct Parts {
  std::vector<Part> parts;
  std::vector<std::string> notes;
};

Parts make_parts(std::span<const Entry> entries, const Features& features, const Damage& damage,
                 const Groupings& groupings, const VersionSearch& versions, const Options& options);

/// Calls the detector that suits the part. Throws `Error` if the method is for another medium. Fills in
/// `learned`, unless it is null, where that costs little.
Judgements judge_part(const Part& part, const JudgeOptions& options, Learned* learned = nullptr);

/// For a part with features and labels that are classes: the model that judges new rows. With raters, it
/// learns from each item's commonest label.
detect::LabelModel label_model(const Part& part, std::uint64_t seed);

/// Whether a method judges rows of numbers, sequences, or both.
bool method_suits(std::string_view method, const Part& part);

}  // namespace oddnote::scanning
