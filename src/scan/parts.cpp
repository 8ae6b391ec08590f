#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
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
          {i, number->second, std::ranges::find(entry.confirmed, label) != entry.confirmed.end()});
    }
  }
}

std::vector<std::size_t> varying_columns(const Part& part, Contents& contents) {
  const std::vector<float>& first = contents.entries[part.entries[0]].features;
  std::vector<std::size_t> columns;
  std::vector<std::string> constant;
  for (std::size_t column = 0; column < first.size(); ++column) {
    const auto differs = [&](std::size_t entry) {
      return contents.entries[entry].features[column] != first[column];
    };
    if (part.medium == Medium::audio || part.probabilities || std::ranges::any_of(part.entries, differs)) {
      columns.push_back(column);
    } else {
      constant.push_back(fmt::format("'{}'", contents.feature_names[column]));
    }
  }
  if (columns.empty()) return {0};  // the detector then says that it cannot tell the rows apart
  if (!constant.empty())
    contents.notes.push_back(
        fmt::format("Set aside {}: {}.", counted(constant.size(), "constant column"), listed(constant)));
  return columns;
}

void add_features(Part& part, Contents& contents) {
  const std::vector<std::size_t> columns = varying_columns(part, contents);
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
