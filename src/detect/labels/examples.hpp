#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/judgement.hpp"
#include "linalg/algebra.hpp"

namespace oddnote::detect::labels {

using namespace linalg;

/// The claims that can be judged, one example each. Their labels are renumbered from 0 without gaps.
struct Examples {
  Indices claim;   ///< per example: its place among the caller's claims
  Indices item;    ///< per example
  Indices label;   ///< per example
  Indices cohort;  ///< per example: those that share it never vouch for each other
  std::vector<bool> confirmed;

  Indices given_label;                  ///< per label: the caller's number for it
  std::vector<Indices> members;         ///< per label: its examples, consecutive and in order of cohort
  std::vector<Indices> labels_of_item;  ///< per item

  std::size_t size() const { return claim.size(); }
  std::size_t label_count() const { return members.size(); }
  Indices items_of(std::span<const std::size_t> examples) const { return picked(item, examples); }
};

/// Keeps the claims whose label has at least `smallest_label` of them. `cohorts` is per item, or empty.
/// A cohort that makes up most of a label is broken into its items: too little would be left to judge it by.
Examples make_examples(std::span<const Claim> claims, std::size_t item_count,
                       std::span<const std::size_t> cohorts, std::size_t smallest_label);

/// Calls `body` in parallel on batches of whole cohorts, each cohort being a list of examples.
void for_cohorts(const Examples& examples, const std::function<void(std::span<const Indices>)>& body);

}  // namespace oddnote::detect::labels
