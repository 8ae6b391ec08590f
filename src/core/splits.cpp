#include "core/splits.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <string>
#include <utility>

namespace oddnote {
namespace {

std::string split_key(std::string_view name) {
  std::string key(name);
  std::ranges::transform(key, key.begin(), [](unsigned char c) { return std::tolower(c); });
  return key;
}

}  // namespace

bool same_split(std::string_view a, std::string_view b) { return split_key(a) == split_key(b); }

std::size_t home_split(std::span<const std::string_view> splits) {
  struct Tally {
    std::size_t first = 0;
    std::size_t count = 0;
  };
  std::map<std::string, Tally> tallies;
  for (std::size_t i = 0; i < splits.size(); ++i)
    ++tallies.try_emplace(split_key(splits[i]), Tally{i}).first->second.count;
  const auto claim = [](const auto& tally) {
    return std::pair(tally.second.count, tally.first.starts_with("train"));
  };
  return std::ranges::max_element(tallies, {}, claim)->second.first;
}

}  // namespace oddnote
