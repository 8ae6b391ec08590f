#include "dataset/splits.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "io/text.hpp"

namespace oddnote::dataset {

bool same_split(std::string_view a, std::string_view b) { return io::lower(a) == io::lower(b); }

std::size_t home_split(std::span<const std::string_view> splits) {
  struct Tally {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  std::map<std::string, Tally> tallies;
  for (std::size_t i = 0; i < splits.size(); ++i)
    ++tallies.try_emplace(io::lower(splits[i]), Tally{i}).first->second.count;
  const auto claim = [](const auto& tally) {
    return std::pair(tally.second.count, tally.first.starts_with("train"));
  };
  return std::ranges::max_element(tallies, {}, claim)->second.first;
}

}  // namespace oddnote::dataset
