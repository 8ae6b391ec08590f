// How well items fit groups.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "detect/groups/closeness.hpp"
#include "detect/groups/membership.hpp"

namespace oddnote::detect {

inline constexpr float kPlainAffinity = 1.3F;  ///< few strangers reach it

struct Link {
  std::uint32_t item = 0;
  float closeness = 0;  ///< as `Closeness::of`
};

/// What is known of one item beside one group, of which it may or may not be a member.
struct GroupFit {
  std::size_t item = 0;
  std::size_t label = 0;
  std::vector<Link> links;  ///< to the group's core, without the item itself; the closest first
  float affinity = 0;       ///< the links in one number: about 0.3 for a stranger, 2 to 5 for a member
  float cohesion = 0;       ///< the affinity that the group's other members have for each other

  /// The mean of the links, or 0 if there is none.
  double typicality() const;
};

/// Fits items to groups. A large group is stood for by its core: a sample that starts with confirmed members.
class GroupFits {
 public:
  GroupFits(const Membership& membership, const Closeness& measure, std::uint64_t seed);

  /// Of each claim, to its own group.
  std::span<const GroupFit> own() const { return own_; }

  /// Fills in fits of which only `item` and `label` are set.
  void measure(std::span<GroupFit> fits) const;

 private:
  void link(std::string_view stage, std::span<GroupFit> fits) const;
  float cohesion_without(std::size_t label, std::size_t item) const;

  const Membership& membership_;
  const Closeness& measure_;
  std::vector<std::vector<std::size_t>> cores_;  // claims
  std::vector<GroupFit> own_;
  float usual_affinity_ = 0;
};

}  // namespace oddnote::detect
