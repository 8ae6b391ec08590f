#include "evaluate/planting.hpp"

#include <algorithm>
#include <iterator>

namespace oddnote::evaluating {
namespace {

constexpr std::size_t kClaimsPerFault = 20;
constexpr std::size_t kLeastToJudge = 3;

// Gives the claim a label among `hosts` that its item has not, and had not.
void move_claim(std::size_t index, std::span<const Claim> before, std::vector<Claim>& after,
                std::vector<std::size_t> hosts, Random& random) {
  const std::size_t item = before[index].item;
  std::size_t first = index;
  while (first > 0 && before[first - 1].item == item) --first;
  for (std::size_t i = first; i < before.size() && before[i].item == item; ++i) {
    std::erase(hosts, before[i].label);
    std::erase(hosts, after[i].label);
  }
  if (!hosts.empty()) after[index].label = hosts[random.below(hosts.size())];
}

}  // namespace

std::vector<Claim> plant_wrong_labels(std::span<const Claim> claims, std::size_t label_count,
                                      Random& random) {
  std::vector<std::vector<std::size_t>> members(label_count);
  for (std::size_t i = 0; i < claims.size(); ++i) members[claims[i].label].push_back(i);
  std::vector<std::size_t> hosts;
  std::vector<std::size_t> movable;  // label after label, each in random order
  for (std::size_t label = 0; label < label_count; ++label) {
    if (members[label].size() >= kLeastToJudge) hosts.push_back(label);
  }
  random.shuffle(members);
  for (std::vector<std::size_t>& group : members) {
    if (group.size() <= kLeastToJudge) continue;
    random.shuffle(group);
    std::ranges::copy_if(group, std::back_inserter(movable),
                         [&](std::size_t i) { return !claims[i].confirmed; });
  }

  std::vector<Claim> planted(claims.begin(), claims.end());
  for (std::size_t i = random.below(std::min(kClaimsPerFault, movable.size())); i < movable.size();
       i += kClaimsPerFault) {
    move_claim(movable[i], claims, planted, hosts, random);
  }
  return planted;
}

}  // namespace oddnote::evaluating
