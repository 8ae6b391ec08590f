#pragma once

#include <span>

#include "scan/collection.hpp"

namespace oddnote::scanning {

struct Damage {
  std::vector<bool> damaged;          ///< for each entry
  std::vector<std::string> unjudged;  ///< for each entry, why its labels cannot be judged, if they cannot
  std::vector<Finding> findings;      ///< of damage, and oddities
};

Damage find_damage(std::span<const Entry> entries);

}  // namespace oddnote::scanning
