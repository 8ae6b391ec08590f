#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "detect/labels/labels.hpp"
#include "linalg/algebra.hpp"

namespace oddnote::detect::labels {

using namespace linalg;

// F1 peaks at a cut of half its own value when scores are true probabilities, and it is usually 0.6 to 0.9.
inline constexpr double kDefaultCut = 0.4;

/// A group's number for each item.
using Partition = Indices;

enum class Verdict : std::uint8_t {
  none,
  confirmed,
  rejected,    ///< it no longer stands, and is judged only to test the scores
  correction,  ///< a person put it in the place of a rejected claim
};

/// The claims that can be judged, one example each. Their labels are renumbered from 0 without gaps.
struct Examples {
  Indices claim;   ///< per example: its place among the caller's claims, past their end if rejected
  Indices item;    ///< per example
  Indices label;   ///< per example
  Indices cohort;  ///< per example: those that share it never vouch for each other
  std::vector<Verdict> verdict;
  std::vector<float>
      weight;  ///< per example: those of one cohort and label count as one, since they err as one

  Indices given_label;                  ///< per label: the caller's number for it
  std::vector<Indices> members;         ///< per label: its examples, consecutive and in order of cohort
  std::vector<Indices> labels_of_item;  ///< per item: those that stand

  std::size_t size() const { return claim.size(); }
  std::size_t label_count() const { return members.size(); }
  bool rejected(std::size_t e) const { return verdict[e] == Verdict::rejected; }
  bool confirmed(std::size_t e) const { return verdict[e] != Verdict::none && !rejected(e); }
  /// True if a person judged the claim as it was filed.
  bool reviewed(std::size_t e) const { return verdict[e] == Verdict::confirmed || rejected(e); }
  Indices items_of(std::span<const std::size_t> examples) const { return picked(item, examples); }
};

/// Keeps the claims whose label has at least `smallest_label` of them.
/// A cohort that makes up most of a label is broken into its items: too little would be left to judge it by.
Examples make_examples(const LabelledRows& rows, std::size_t smallest_label);

/// Parts `some` by their `keys`. Each part keeps its order, and the parts are in that of their first.
std::vector<Indices> split_by(std::span<const std::size_t> some, std::span<const std::size_t> keys);
/// The examples of each group that has several.
std::vector<Indices> groups_of(const Examples& examples, const Partition& grouping);

/// Calls `body` in parallel on batches of whole cohorts, each cohort being a list of examples.
void for_cohorts(const Examples& examples, const std::function<void(std::span<const Indices>)>& body);

}  // namespace oddnote::detect::labels
