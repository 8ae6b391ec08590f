// Makes one item of the rows that name one thing, and gives every item an id of its own.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>

#include "core/wording.hpp"
#include "dataset/splits.hpp"
#include "io/hash.hpp"
#include "io/location.hpp"
#include "scan/load/readers.hpp"

namespace oddnote::scanning {
namespace {

using Places = std::vector<std::size_t>;

auto fields_of(const Vote& vote) { return std::tie(vote.rater, vote.label); }

// Whether each of the rows says something that the others do not: a label, a caption, a rater's name.
bool all_differ(const std::vector<Entry>& items, const Places& rows) {
  std::set<std::pair<std::uint64_t, std::vector<std::string>>> said;
  return std::ranges::all_of(rows, [&](std::size_t i) {
    return said.emplace(items[i].item.row_digest, items[i].item.labels).second;
  });
}

std::uint64_t joint_digest(const std::vector<Entry>& items, const Places& rows, std::uint64_t Item::*digest) {
  std::set<std::uint64_t> distinct;
  for (const std::size_t i : rows) distinct.insert(items[i].item.*digest);
  return std::accumulate(distinct.begin(), distinct.end(), std::uint64_t{0});
}

// Merges the labels, votes, partners, splits and groups into the first item. The others are left without
// rows.
void merge_rows(std::vector<Entry>& items, const Places& rows) {
  Entry& first = items[rows[0]];
  Item& item = first.item;
  item.row_digest = joint_digest(items, rows, &Item::row_digest);
  item.text_digest = joint_digest(items, rows, &Item::text_digest);
  for (const std::size_t i : std::span(rows).subspan(1)) {
    Item& again = items[i].item;
    std::ranges::move(again.labels, std::back_inserter(item.labels));
    std::ranges::move(again.votes, std::back_inserter(item.votes));
    std::ranges::move(again.partners, std::back_inserter(item.partners));
    std::ranges::move(again.other_splits, std::back_inserter(item.other_splits));
    item.other_splits.push_back(std::move(again.split));
    for (const Membership& membership : again.groups) {
      if (item.group(membership.grouping).empty()) item.groups.push_back(membership);
    }
    first.rows.push_back(items[i].rows[0]);
    items[i].rows.clear();
  }
  std::ranges::sort(item.labels);
  item.labels.erase(std::unique(item.labels.begin(), item.labels.end()), item.labels.end());
  std::ranges::sort(item.votes, {}, fields_of);
  const auto same = [](const Vote& a, const Vote& b) { return fields_of(a) == fields_of(b); };
  item.votes.erase(std::unique(item.votes.begin(), item.votes.end(), same), item.votes.end());
}

// An item that is listed in several splits stays in the one where a repair would put it.
void settle_split(Item& item, std::vector<Finding>& findings) {
  if (item.other_splits.empty()) return;
  std::vector<std::string> splits = std::exchange(item.other_splits, {});
  splits.insert(splits.begin(), item.split);
  std::vector<std::string_view> distinct;
  for (const std::string& split : splits) {
    const auto same = [&](std::string_view other) { return dataset::same_split(split, other); };
    if (!split.empty() && std::ranges::none_of(distinct, same)) distinct.emplace_back(split);
  }
  if (distinct.empty()) return;
  item.split = distinct[dataset::home_split(distinct)];
  for (const std::string_view other : std::span(distinct).subspan(1)) {
    findings.push_back(
        finding_on(item, item.labels, RuleId::leak_same_row,
                   fmt::format("the item is listed in both '{}' and '{}'", distinct[0], other)));
  }
}

// Where rows have no ids, the answers of several raters belong together by their content.
void give_answers_one_id(std::vector<Entry>& items) {
  std::unordered_map<std::string_view, const Item*> first;
  for (auto& entry : items) {
    Item& item = entry.item;
    const bool is_answer = item.votes.size() == 1 && item.signature != 0 && item.location().empty();
    if (is_answer && !entry.content.hash.empty())
      item.id = first.try_emplace(entry.content.hash, &item).first->second->id;
  }
}

class IdSettler {
 public:
  explicit IdSettler(Contents& contents) : items_(contents.items), remarks_(contents.remarks) {
    for (std::size_t i = 0; i < items_.size(); ++i) holders_[items_[i].item.id].push_back(i);
  }

  void settle() {
    for (const auto& [id, rows] : holders_) {
      if (rows.size() > 1) settle(id, rows);
    }
    // Where most items have several rows that all differ, that is how the table is laid out.
    if (2 * telling_.size() > holders_.size()) {
      remarks_.notes.push_back(fmt::format("Rows that name one item were read together, for {}.",
                                           counted(telling_.size(), "item")));
    } else {
      std::ranges::move(telling_, std::back_inserter(remarks_.findings));
    }
  }

 private:
  std::vector<Places> by_content(const Places& rows) const {
    std::map<std::pair<std::string, std::string>, std::size_t> numbers;
    std::vector<Places> alike;
    for (const std::size_t i : rows) {
      const auto [number, is_new] = numbers.try_emplace(
          {io::normal_name(items_[i].item.location()), items_[i].content.hash}, alike.size());
      (is_new ? alike.emplace_back() : alike[number->second]).push_back(i);
    }
    return alike;
  }

  void settle(const std::string& id, const Places& rows) {
    std::vector<std::string> numbers;
    for (const std::size_t i : rows) numbers.push_back(std::to_string(items_[i].rows[0]));
    const bool each_adds = all_differ(items_, rows);
    const std::vector<Places> alike = by_content(rows);
    std::size_t suffix = 1;
    for (const Places& same : alike) {
      merge_rows(items_, same);
      Item& item = items_[same[0]].item;
      if (alike.size() > 1) item.signature = io::hash_bytes(id + item.file.filename().string()).low | 1;
      while (same[0] != rows[0] && holders_.contains(item.id)) item.id = fmt::format("{}~{}", id, ++suffix);
    }
    const Item& item = items_[rows[0]].item;
    const auto finding = [&](RuleId rule, std::string_view outcome) {
      return finding_on(item, item.labels, rule,
                        fmt::format("rows {} share this id; {}", listed(numbers), outcome));
    };
    if (alike.size() > 1) {
      remarks_.findings.push_back(
          finding(RuleId::duplicate_id_different_content,
                  "they differ, and the later ones have ~2, ~3 and so on added to it here"));
    } else if (!each_adds || item.votes.empty()) {
      (each_adds ? telling_ : remarks_.findings)
          .push_back(finding(RuleId::duplicate_id_same_content, "they are one item, which is judged once"));
    }
  }

  std::vector<Entry>& items_;
  Remarks& remarks_;
  std::unordered_map<std::string, Places> holders_;
  std::vector<Finding> telling_;  // on items whose rows all differ
};

}  // namespace

Contents with_unique_ids(Contents contents) {
  give_answers_one_id(contents.items);
  IdSettler(contents).settle();
  std::erase_if(contents.items, [](const Entry& entry) { return entry.rows.empty(); });
  for (Entry& entry : contents.items) settle_split(entry.item, contents.remarks.findings);
  return contents;
}

}  // namespace oddnote::scanning
