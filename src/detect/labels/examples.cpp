#include "detect/labels/examples.hpp"

#include <algorithm>
#include <unordered_map>

#include "core/parallel.hpp"

namespace oddnote::detect::labels {
namespace {

// Cohorts are numbered by their first item, so a lone item's cohort is its own number.
Indices cohorts_of_items(const Examples& examples, std::span<const std::size_t> cohorts) {
  Indices numbers = all_below(examples.labels_of_item.size());
  if (cohorts.empty()) return numbers;
  std::vector<bool> alone(numbers.size());
  for (const Indices& members : examples.members) {
    std::unordered_map<std::size_t, std::size_t> sizes;
    for (const std::size_t e : members) ++sizes[cohorts[examples.item[e]]];
    for (const std::size_t e : members) {
      if (2 * sizes[cohorts[examples.item[e]]] > members.size()) alone[examples.item[e]] = true;
    }
  }
  std::unordered_map<std::size_t, std::size_t> first;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (!alone[i]) numbers[i] = first.try_emplace(cohorts[i], i).first->second;
  }
  return numbers;
}

}  // namespace

Examples make_examples(std::span<const Claim> claims, std::size_t item_count,
                       std::span<const std::size_t> cohorts, std::size_t smallest_label) {
  std::vector<Indices> claims_of_label;
  for (std::size_t c = 0; c < claims.size(); ++c) {
    if (claims[c].label >= claims_of_label.size()) claims_of_label.resize(claims[c].label + 1);
    claims_of_label[claims[c].label].push_back(c);
  }
  Examples examples;
  examples.labels_of_item.resize(item_count);
  for (std::size_t given = 0; given < claims_of_label.size(); ++given) {
    if (claims_of_label[given].size() < smallest_label) continue;
    const std::size_t label = examples.label_count();
    examples.given_label.push_back(given);
    Indices& members = examples.members.emplace_back();
    for (const std::size_t c : claims_of_label[given]) {
      members.push_back(examples.size());
      examples.claim.push_back(c);
      examples.item.push_back(claims[c].item);
      examples.label.push_back(label);
      examples.confirmed.push_back(claims[c].confirmed);
      examples.labels_of_item[claims[c].item].push_back(label);
    }
  }
  const Indices numbers = cohorts_of_items(examples, cohorts);
  for (const std::size_t item : examples.item) examples.cohort.push_back(numbers[item]);
  return examples;
}

void for_cohorts(const Examples& examples, const std::function<void(std::span<const Indices>)>& body) {
  std::vector<Indices> cohorts(examples.labels_of_item.size());
  for (std::size_t e = 0; e < examples.size(); ++e) cohorts[examples.cohort[e]].push_back(e);
  std::erase_if(cohorts, [](const Indices& cohort) { return cohort.empty(); });

  constexpr std::size_t kBatchSize = 192;  // examples: enough for an efficient product
  Indices starts = {0};
  std::size_t filled = 0;
  for (std::size_t c = 0; c < cohorts.size(); ++c) {
    filled += cohorts[c].size();
    if (filled < kBatchSize && c + 1 < cohorts.size()) continue;
    starts.push_back(c + 1);
    filled = 0;
  }
  parallel_for(starts.size() - 1, [&](std::size_t b) {
    body(std::span(cohorts).subspan(starts[b], starts[b + 1] - starts[b]));
  });
}

}  // namespace oddnote::detect::labels
