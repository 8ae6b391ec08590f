#include "io/reading_order.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "core/parallel.hpp"
#include "io/archive.hpp"
#include "oddnote/error.hpp"

namespace oddnote::io {

std::vector<std::size_t> reading_order(std::size_t count, const LocationAt& location) {
  std::vector<std::size_t> order;
  std::map<std::string, std::size_t> numbers;
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> archives;  // positions, with their items
  for (std::size_t i = 0; i < count; ++i) {
    const Location place = location(i);
    if (place.within.member.empty() || place.within.bytes) {
      order.push_back(i);
      continue;
    }
    const auto [number, is_new] = numbers.try_emplace(place.file, archives.size());
    (is_new ? archives.emplace_back() : archives[number->second]).emplace_back(0, i);
  }
  parallel_for(archives.size(), [&](std::size_t a) {
    try {
      for (auto& [position, i] : archives[a]) {
        const Location place = location(i);
        position = archive_position(place.file, place.within.member).value_or(0);
      }
      std::ranges::sort(archives[a]);
    } catch (const Error&) {
      return;  // opening each member gives the cause
    }
  });
  for (const auto& members : archives) {
    for (const auto& [position, i] : members) order.push_back(i);
  }
  return order;
}

std::vector<std::vector<std::size_t>> by_recording(std::size_t count, const LocationAt& location) {
  std::vector<std::vector<std::size_t>> recordings;
  std::map<std::tuple<std::string, std::string, const std::string*, std::optional<int>>, std::size_t> numbers;
  for (const std::size_t i : reading_order(count, location)) {
    const auto [file, within] = location(i);
    std::size_t number = recordings.size();
    if (within.span)
      number = numbers.try_emplace({file.native(), within.member, within.bytes.get(), within.channel}, number)
                   .first->second;
    (number == recordings.size() ? recordings.emplace_back() : recordings[number]).push_back(i);
  }
  return recordings;
}

}  // namespace oddnote::io
