#include "core/random.hpp"

#include <algorithm>
#include <unordered_set>

namespace oddnote {

std::vector<std::size_t> Random::sample(std::size_t bound, std::size_t count) {
  std::unordered_set<std::size_t> chosen;  // Floyd's algorithm
  for (std::size_t top = bound - std::min(count, bound); top < bound; ++top) {
    if (!chosen.insert(below(top + 1)).second) chosen.insert(top);
  }
  std::vector<std::size_t> result(chosen.begin(), chosen.end());
  std::sort(result.begin(), result.end());
  return result;
}

}  // namespace oddnote
