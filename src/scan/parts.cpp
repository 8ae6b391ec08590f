#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "core/wording.hpp"
#include "oddnote/error.hpp"
#include "scan/stages.hpp"

namespace oddnote::scanning {
namespace {

// With probabilities, the labels are the names of the columns.
void add_claims(Part& part, const Contents& contents) {
  std::map<std::string_view, std::size_t> numbers;
  if (part.probabilities) part.labels = contents.feature_names;
  for (std::size_t column = 0; column < part.labels.size(); ++column)
    numbers[contents.feature_names[column]] = column;
  for (std::size_t i = 0; i < part.entries.size(); ++i) {
    const Entry& entry = contents.entries[part.entries[i]];
    for (const auto& label : entry.item.labels) {
      const auto [number, is_new] = numbers.try_emplace(label, part.labels.size());
      if (is_new && part.probabilities)
        throw Error(fmt::format("no column of probabilities is named for the label '{}'", label));
      if (is_new) part.labels.push_back(label);
      part.claims.push_back(
          {i, number->second,
           std::ranges::find(entry.review.confirmed, label) != entry.review.confirmed.end()});
    }
  }
}

// A class number beside the label would vouch for every wrong label.
bool restates_label(const Part& part, const Contents& contents, std::size_t column) {
  std::map<std::vector<std::string>, float> value_of;
  for (const std::size_t i : part.entries) {
    const Entry& entry = contents.entries[i];
    const float value = entry.features[column];
    if (value_of.try_emplace(entry.filed.value_or(entry.item.labels), value).first->second != value ||
        value != std::round(value))
      return false;
  }
  return 2 * value_of.size() <= part.entries.size();
}

std::vector<std::size_t> telling_columns(const Part& part, Contents& contents) {
  const std::vector<float>& first = contents.entries[part.entries[0]].features;
  std::vector<std::size_t> columns;
  std::map<std::string, std::vector<std::string>> aside;
  for (std::size_t column = 0; column < first.size(); ++column) {
    const auto same = [&](std::size_t entry) {
      return contents.entries[entry].features[column] == first[column];
    };
    const bool from_table = part.medium == Medium::features && !part.probabilities;
    const bool constant = from_table && std::ranges::all_of(part.entries, same);
    if (constant || (from_table && restates_label(part, contents, column))) {
      aside[constant ? "constant column" : "label-numbering column"].push_back(
          fmt::format("'{}'", contents.feature_names[column]));
    } else {
      columns.push_back(column);
    }
  }
  for (const auto& [what, names] : aside)
    contents.notes.push_back(fmt::format("Set aside {}: {}.", counted(names.size(), what), listed(names)));
  if (columns.empty()) return {0};  // the detector needs a column, and finds nothing in this one
  return columns;
}

void add_features(Part& part, Contents& contents) {
  const std::vector<std::size_t> columns = telling_columns(part, contents);
  for (const auto column : columns) part.feature_names.push_back(contents.feature_names[column]);
  part.features = Matrix(part.entries.size(), columns.size());
  std::unordered_map<std::size_t, std::size_t> first_of_cohort;
  for (std::size_t i = 0; i < part.entries.size(); ++i) {
    Entry& entry = contents.entries[part.entries[i]];
    std::ranges::transform(columns, part.features.row(i).begin(),
                           [&](std::size_t column) { return entry.features[column]; });
    std::vector<float>().swap(entry.features);
    part.cohorts.push_back(entry.cohort == 0 ? i
                                             : first_of_cohort.try_emplace(entry.cohort, i).first->second);
  }
}

}  // namespace

std::vector<Part> make_parts(Contents& contents, const Options& options) {
  std::map<Medium, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < contents.entries.size(); ++i) {
    if (contents.entries[i].unjudged.empty()) members[contents.entries[i].medium].push_back(i);
  }
  std::vector<Part> parts;
  for (auto& [medium, entries] : members) {
    Part& part = parts.emplace_back(
        Part{.medium = medium, .entries = std::move(entries), .probabilities = options.table.probabilities});
    add_claims(part, contents);
    if (!part.has_sequences()) {
      add_features(part, contents);
      continue;
    }
    for (const std::size_t i : part.entries) {
      part.sequences.push_back(contents.entries[i].sequence);
      if (!contents.entries[i].aligned.empty())
        part.aligned.push_back(std::move(contents.entries[i].aligned));
    }
    if (part.aligned.size() != part.sequences.size()) part.aligned.clear();
  }
  return parts;
}

}  // namespace oddnote::scanning
