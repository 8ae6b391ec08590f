#include "scan/part.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/wording.hpp"
#include "dataset/conventions.hpp"
#include "dataset/label_kind.hpp"
#include "linalg/algebra.hpp"
#include "notation/views/style_names.hpp"
#include "oddnote/error.hpp"
#include "scan/pieces.hpp"

namespace oddnote::scanning {
namespace {

// With probabilities, the labels are the names of the columns.
void add_claims(Part& part, std::span<const Entry> entries, const Features& features) {
  std::map<std::string_view, std::size_t> numbers;
  if (part.probabilities) part.labels = features.names;
  for (std::size_t column = 0; column < part.labels.size(); ++column)
    numbers[features.names[column]] = column;
  for (std::size_t i = 0; i < part.entries.size(); ++i) {
    const Entry& entry = entries[part.entries[i]];
    const verdicts::Review& review = entry.review();
    if (review.dropped) continue;
    for (const auto& label : entry.labels()) {
      const auto [number, is_new] = numbers.try_emplace(label, part.labels.size());
      if (is_new && part.probabilities)
        throw Error(fmt::format("no column of probabilities is named for the label '{}'", label));
      if (is_new) part.labels.push_back(label);
      part.claims.push_back({i, number->second, std::ranges::count(review.confirmed, label) > 0});
    }
  }
}

// A recording of a cover is compared only with those that are kept.
bool dropped_for_its_label(const Entry& entry) {
  return entry.review().dropped && entry.review().dropped_for_label && entry.labels().size() == 1 &&
         entry.content.flaw.empty() && !entry.content.chromagram;
}

std::map<std::string_view, std::size_t> label_numbers(const Part& part) {
  std::map<std::string_view, std::size_t> numbers;
  for (std::size_t label = 0; label < part.labels.size(); ++label) numbers[part.labels[label]] = label;
  return numbers;
}

// A number may have been the only one of its kind, and is judged all the same.
void add_rejected(Part& part, std::span<const Entry> entries) {
  std::map<std::string, std::size_t> numbers;
  for (const auto& [label, number] : label_numbers(part)) numbers.emplace(label, number);
  for (std::size_t i = 0; i < part.entries.size(); ++i) {
    const Entry& entry = entries[part.entries[i]];
    for (const std::string& label : entry.item.labels) {
      if (!entry.review().dropped && std::ranges::count(entry.labels(), label) > 0) continue;
      if (part.label_kind == LabelKind::numbers && numbers.try_emplace(label, part.labels.size()).second)
        part.labels.push_back(label);
      if (numbers.contains(label)) part.rejected.push_back({i, numbers[label]});
    }
  }
}

// Raters who often give an item several labels are tagging it, and each tag is then judged by itself.
void add_votes(Part& part, std::span<const Entry> entries) {
  constexpr std::size_t kSlipsOneIn = 10;
  if (part.probabilities) return;
  std::map<std::string_view, std::size_t> labels = label_numbers(part), raters;
  std::vector<std::string> more_labels;
  std::size_t second_votes = 0;
  for (std::size_t i = 0; i < part.entries.size(); ++i) {
    std::set<std::string_view> heard;
    for (const Vote& vote : entries[part.entries[i]].item.votes) {
      second_votes += heard.insert(vote.rater).second ? 0 : 1;
      const auto [label, new_label] = labels.try_emplace(vote.label, labels.size());
      const auto [rater, new_rater] = raters.try_emplace(vote.rater, raters.size());
      if (new_label) more_labels.push_back(vote.label);
      if (new_rater) part.raters.push_back(vote.rater);
      part.votes.push_back({i, label->second, rater->second});
    }
  }
  if (part.raters.size() < 2 || second_votes * kSlipsOneIn > part.votes.size()) {
    part.votes.clear();
    part.raters.clear();
    return;
  }
  std::ranges::move(more_labels, std::back_inserter(part.labels));
}

// The split that is called `test`, or else all that are held out from training.
void add_test_items(Part& part, std::span<const Entry> entries) {
  std::map<std::string_view, std::vector<std::size_t>> by_split;
  for (std::size_t i = 0; i < part.entries.size(); ++i)
    by_split[entries[part.entries[i]].item.split].push_back(i);
  const bool has_test = std::ranges::any_of(by_split, [](const auto& split) {
    return dataset::is_called(split.first, {"test", "testing"});
  });
  for (const auto& [split, items] : by_split) {
    if (has_test ? dataset::is_called(split, {"test", "testing"})
                 : dataset::is_called(split, dataset::conventions::kHeldOutSplit))
      part.test_items.insert(part.test_items.end(), items.begin(), items.end());
  }
}

void add_labels(Part& part, std::span<const Entry> entries, const Features& features) {
  part.label_kind = part.probabilities ? LabelKind::classes : entries[part.entries[0]].item.label_kind;
  add_claims(part, entries, features);
  add_rejected(part, entries);
  add_test_items(part, entries);
  if (part.label_kind == LabelKind::classes) add_votes(part, entries);
  if (part.label_kind != LabelKind::numbers) return;
  for (const std::string& label : part.labels)
    part.numbers.push_back(dataset::label_number(label).value_or(NAN));
}

// For each column of a user's table, why it says nothing about the items, or nothing. A class number beside
// the label would vouch for every wrong label.
std::vector<std::string_view> idle_columns(const Part& part, std::span<const Entry> entries) {
  const FeatureRows& features = part.features;
  const std::vector<float> first = features.row(0);
  std::vector<bool> constant(features.columns, true), follows_label = constant;
  std::map<std::vector<std::string>, std::vector<float>> row_of;
  std::vector<std::size_t> open = linalg::all_below(features.columns);
  for (std::size_t item = 0; item < features.rows && !open.empty(); ++item) {
    const std::vector<float> row = features.row(item);
    const auto& usual = row_of.try_emplace(entries[part.entries[item]].item.labels, row).first->second;
    std::erase_if(open, [&](std::size_t c) {
      constant[c] = constant[c] && row[c] == first[c];
      follows_label[c] = follows_label[c] && row[c] == std::round(row[c]) && row[c] == usual[c] &&
                         2 * row_of.size() <= features.rows;
      return !constant[c] && !follows_label[c];
    });
  }
  std::vector<std::string_view> reasons(features.columns);
  for (const std::size_t c : open) reasons[c] = constant[c] ? "constant column" : "label-numbering column";
  return reasons;
}

void add_features(Part& part, std::span<const Entry> entries, const Features& features,
                  std::vector<std::string>& notes) {
  std::vector<std::size_t> rows(part.entries.size());
  std::ranges::transform(part.entries, rows.begin(),
                         [&](std::size_t i) { return entries[i].content.feature_row; });
  part.features = features.rows.with_rows(std::move(rows));
  const bool from_table = part.medium == Medium::features && !part.probabilities;
  const auto why_idle =
      from_table ? idle_columns(part, entries) : std::vector<std::string_view>(features.names.size());
  std::vector<std::size_t> columns;
  std::map<std::string_view, std::vector<std::string>> aside;
  for (std::size_t column = 0; column < features.names.size(); ++column) {
    if (why_idle[column].empty()) {
      columns.push_back(column);
    } else {
      aside[why_idle[column]].push_back(fmt::format("'{}'", features.names[column]));
    }
  }
  for (const auto& [what, names] : aside)
    notes.push_back(fmt::format("Set aside {}: {}.", counted(names.size(), what), listed(names)));
  if (columns.empty()) columns = {0};  // the detector needs a column, and finds nothing in this one

  for (const auto column : columns) part.feature_names.push_back(features.names[column]);
  part.features = part.features.with_columns(std::move(columns));
}

// Numbers and the votes of raters are judged by features, and free text is not judged at all.
Options with_label_meaning(const Part& part, Options options) {
  if (part.label_kind != LabelKind::classes || !part.votes.empty()) options.labels_name = "style";
  return options;
}

void name_style_features(Part& part) {
  part.feature_names = notation::style_names(part.sequences[0].alphabet);
  part.feature_names.resize(part.features.columns);
}

void add_sequences(Part& part, std::span<const Entry> entries) {
  for (const std::size_t i : part.entries) {
    part.sequences.push_back(entries[i].content.sequence);
    if (!entries[i].content.aligned.empty()) part.aligned.push_back(entries[i].content.aligned);
  }
  if (part.aligned.size() != part.sequences.size()) part.aligned.clear();
}

Groupings groupings_among(const Groupings& all, std::span<const std::size_t> items) {
  Groupings some{all.repeats.among(items), all.families.among(items), {}, all.cohorts.among(items)};
  for (const Grouping& grouping : all.named) some.named.push_back(grouping.among(items));
  return some;
}

}  // namespace

Part Part::among(std::span<const std::size_t> items) const {
  Part some{.medium = medium,
            .labels = labels,
            .groupings = groupings_among(groupings, items),
            .label_kind = label_kind,
            .numbers = numbers,
            .features = features.rows == 0 ? features : features.with_rows({items.begin(), items.end()}),
            .feature_names = feature_names,
            .probabilities = probabilities,
            .pieces = pieces,
            .meaning = meaning,
            .by_style = by_style};
  for (const std::size_t item : items) {
    const std::size_t place = some.entries.size();
    some.entries.push_back(entries[item]);
    auto claim = std::ranges::lower_bound(claims, item, {}, &Claim::item);
    for (; claim != claims.end() && claim->item == item; ++claim) {
      some.claims.emplace_back(*claim).item = place;
    }
    if (!sequences.empty()) some.sequences.push_back(sequences[item]);
    if (!aligned.empty()) some.aligned.push_back(aligned[item]);
  }
  return some;
}

Parts make_parts(std::span<const Entry> entries, const Features& features, const Damage& damage,
                 const Groupings& groupings, const VersionSearch& versions, const Options& options) {
  std::map<Medium, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (damage.unjudged[i].empty() || dropped_for_its_label(entries[i]))
      members[entries[i].content.medium].push_back(i);
  }
  Parts made;
  for (const auto& [medium, chosen] : members) {
    Part& part = made.parts.emplace_back(Part{.medium = medium,
                                              .entries = chosen,
                                              .groupings = groupings_among(groupings, chosen),
                                              .probabilities = options.table.probabilities});
    add_labels(part, entries, features);
    if (part.has_sequences()) {
      add_sequences(part, entries);
      prepare_pieces(part, entries, versions, with_label_meaning(part, options), made.notes);
      if (part.by_style) name_style_features(part);
    } else {
      add_features(part, entries, features, made.notes);
    }
  }
  return made;
}

}  // namespace oddnote::scanning
