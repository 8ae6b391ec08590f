#include "dataset/account.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_set>

#include "core/wording.hpp"

namespace oddnote::dataset {

void explain(Dataset& dataset, std::string_view part, std::string_view origin) {
  std::erase_if(dataset.account, [&](const std::string& line) { return line.starts_with(part); });
  dataset.account.push_back(fmt::format("{}: {}", part, origin));
}

void complete_account(Dataset& dataset) {
  std::unordered_set<std::string_view> labels;
  std::set<std::string> splits;
  for (const Item& item : dataset.items) {
    labels.insert(item.labels.begin(), item.labels.end());
    if (!item.split.empty()) splits.insert(item.split);
  }
  std::vector<std::string> lines = {fmt::format("Found {} under {}.", counted(dataset.items.size(), "item"),
                                                counted(labels.size(), "label"))};
  for (const std::string_view part : {"Tables", "Files", "Spans", "Content", "Labels", "Splits", "Groups"}) {
    std::vector<std::string> origins;
    for (const std::string& line : dataset.account) {
      if (line.starts_with(part) && std::ranges::count(origins, line.substr(part.size() + 2)) == 0)
        origins.push_back(line.substr(part.size() + 2));
    }
    if (origins.size() > 1)
      std::erase_if(origins, [](const std::string& origin) { return origin.starts_with("none"); });
    if (origins.empty() && part == "Labels") origins = {"none; --label-column or --label-from names them"};
    if (origins.empty()) continue;
    lines.push_back(fmt::format("  {:<8} {}", fmt::format("{}:", part), listed(origins, 3)));
    if (part == "Splits") lines.back() += fmt::format(" ({})", listed({splits.begin(), splits.end()}));
  }
  dataset.account = std::move(lines);
}

}  // namespace oddnote::dataset
