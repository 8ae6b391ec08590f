#include "core/grouping.hpp"

#include <unordered_map>

#include "core/disjoint_sets.hpp"

namespace oddnote {

std::vector<std::vector<std::size_t>> Grouping::groups() const {
  std::vector<std::vector<std::size_t>> members(first.size());
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i] == i) continue;
    if (members[first[i]].empty()) members[first[i]].push_back(first[i]);
    members[first[i]].push_back(i);
  }
  std::erase_if(members, [](const auto& group) { return group.empty(); });
  return members;
}

std::vector<std::size_t> Grouping::numbers() const {
  std::vector<std::size_t> numbers(first.size());
  std::size_t number = 0;
  for (const auto& group : groups()) {
    ++number;
    for (const std::size_t i : group) numbers[i] = number;
  }
  return numbers;
}

Grouping Grouping::among(std::span<const std::size_t> items) const {
  Grouping part{name};
  std::unordered_map<std::size_t, std::size_t> places(items.size());
  for (const std::size_t item : items)
    part.first.push_back(places.try_emplace(first[item], part.first.size()).first->second);
  return part;
}

Grouping joined(std::string name, std::size_t items, std::span<const Grouping> groupings) {
  DisjointSets sets(items);
  for (const Grouping& grouping : groupings) {
    for (std::size_t i = 0; i < items; ++i) sets.join(i, grouping.first[i]);
  }
  Grouping all{std::move(name)};
  for (std::size_t i = 0; i < items; ++i) all.first.push_back(sets.find(i));
  return all;
}

}  // namespace oddnote
