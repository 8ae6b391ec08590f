#include "index/label_judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/nearest_word.hpp"
#include "dataset/label_kind.hpp"

namespace oddnote::indexing {
namespace {

using scanning::Part;

LabelOpinion no_opinion(std::string why) { return {{.unjudged = std::move(why)}}; }

void each_field_of(auto& outline, auto& archive) {
  archive(outline.medium, outline.entries, outline.labels, outline.label_kind, outline.probabilities,
          outline.meaning, outline.by_style);
}

}  // namespace

LabelJudge::LabelJudge(const Part& part, scanning::Learned learned,
                       std::span<const std::string> feature_names)
    : outline_{.medium = part.medium,
               .entries = part.entries,
               .labels = part.labels,
               .label_kind = part.label_kind,
               .probabilities = part.probabilities,
               .meaning = part.meaning,
               .by_style = part.by_style},
      labels_in_order_(part.labels.size()),
      style_columns_(part.by_style ? part.features.columns : 0),
      learned_(std::move(learned)) {
  std::iota(labels_in_order_.begin(), labels_in_order_.end(), 0);
  std::ranges::sort(labels_in_order_, {},
                    [&](std::size_t label) { return std::string_view(part.labels[label]); });
  if (part.has_sequences()) return;
  for (std::size_t column = 0; column < feature_names.size() && columns_.size() < part.feature_names.size();
       ++column) {
    if (feature_names[column] == part.feature_names[columns_.size()]) columns_.push_back(column);
  }
}

bool LabelJudge::has_classes() const {
  return !outline_.labels.empty() && outline_.label_kind == LabelKind::classes && !outline_.probabilities;
}

bool LabelJudge::judges_pieces() const { return !takes_rows(); }

bool LabelJudge::lacks_model() const { return has_classes() && !learned_.pieces && !learned_.rows; }

void LabelJudge::learn(const Part& part, std::uint64_t seed) {
  if (takes_rows()) {
    learned_.rows = scanning::label_model(part, seed);
  } else {
    learned_.pieces.emplace(part, JudgeOptions{.seed = seed});
  }
}

std::optional<std::size_t> LabelJudge::number_of(const std::string& label) const {
  const auto name = [&](std::size_t number) { return std::string_view(outline_.labels[number]); };
  const auto found = std::ranges::lower_bound(labels_in_order_, std::string_view(label), {}, name);
  return found != labels_in_order_.end() && name(*found) == label ? std::optional(*found) : std::nullopt;
}

// Empty if the item lacks one of the features.
std::vector<float> LabelJudge::row_of(const LabelQuestion& question) const {
  if (outline_.by_style) return scanning::style_row(question.content, style_columns_);
  if (question.row.empty()) return {};
  std::vector<float> row(columns_.size());
  std::ranges::transform(columns_, row.begin(), [&](std::size_t column) { return question.row[column]; });
  if (!std::ranges::all_of(row, [](float value) { return std::isfinite(value); })) row.clear();
  return row;
}

std::vector<std::size_t> LabelJudge::items_among(std::span<const std::size_t> entries) const {
  std::vector<std::size_t> items;
  for (const std::size_t entry : entries) {
    const auto found = std::ranges::lower_bound(outline_.entries, entry);
    if (found != outline_.entries.end() && *found == entry) items.push_back(found - outline_.entries.begin());
  }
  return items;
}

LabelOpinion LabelJudge::opinion(Judgement judgement, std::span<const LabelShare> likeliest,
                                 double none_of_these) const {
  constexpr double kWorthNaming = 0.01;
  LabelOpinion result{std::move(judgement)};
  if (!result.judgement.score) return result;
  for (const auto& [label, probability] : likeliest)
    result.likeliest.push_back({outline_.labels[label], probability});
  result.likeliest.push_back({"", none_of_these});
  std::ranges::stable_sort(result.likeliest, std::greater(), &Suggestion::probability);
  std::erase_if(result.likeliest, [](const Suggestion& each) { return each.probability < kWorthNaming; });
  return result;
}

Judgement LabelJudge::judge_anew(Part part, const LabelQuestion& question, std::span<const float> row) const {
  const std::vector<std::size_t> absent = items_among(question.left_out);
  std::erase_if(part.claims,
                [&](const Claim& claim) { return std::ranges::binary_search(absent, claim.item); });
  const std::size_t item = part.entries.size();
  part.claims.push_back({item, number_of(question.label).value_or(part.labels.size())});
  if (part.claims.back().label == part.labels.size()) {
    part.labels.push_back(question.label);
    part.numbers.push_back(dataset::label_number(question.label).value_or(NAN));
  }
  part.entries.push_back(SIZE_MAX);
  part.votes.clear();
  part.aligned.clear();
  if (part.has_sequences()) part.sequences.push_back(question.content.sequence);
  if (!row.empty()) part.features = part.features.followed_by({row.begin(), row.end()});
  scanning::Groupings& groupings = part.groupings;
  for (Grouping* grouping : {&groupings.repeats, &groupings.families, &groupings.cohorts})
    grouping->first.push_back(item);
  for (Grouping& grouping : groupings.named) grouping.first.push_back(item);
  if (!question.ties.empty()) {
    for (const std::size_t twin : items_among(std::array{question.ties[0].b}))
      groupings.families.first[item] = groupings.families.first[twin];
  }
  Judgement judgement = scanning::judge_part(part, question.options).claims.back();
  std::erase_if(judgement.neighbours, [&](const Neighbour& neighbour) { return neighbour.item == item; });
  return judgement;
}

LabelOpinion LabelJudge::ask(const LabelQuestion& question,
                             const std::function<const Part&()>& whole_part) const {
  const bool offered = !question.label.empty(), numbers = outline_.label_kind == LabelKind::numbers;
  if (!offered && !has_classes()) return {};
  if (outline_.labels.empty()) return no_opinion("the collection has no labels");
  if (outline_.label_kind == LabelKind::text) return no_opinion("its label is free text");
  const std::vector<float> row = takes_rows() ? row_of(question) : std::vector<float>();
  if (takes_rows() && row.empty())
    return no_opinion("it lacks the features by which the collection is judged");

  const bool by_paper =
      question.options.method != "auto" && scanning::method_suits(question.options.method, outline_);
  std::optional<std::size_t> label = number_of(question.label);
  if (offered && !label && !numbers && (takes_rows() || by_paper)) {
    return no_opinion(fmt::format("the collection has no label '{}'; did you mean '{}'?", question.label,
                                  outline_.labels[nearest_word(question.label, outline_.labels)]));
  }
  const std::optional<double> threshold =
      question.options.method == "auto" ? question.options.threshold : std::nullopt;
  if (offered && (by_paper || !has_classes())) return {judge_anew(whole_part(), question, row)};
  if (learned_.pieces) {
    if (question.is_new) label = scanning::kNewLabel;
    auto answer =
        learned_.pieces->check(question.content, label, question.ties, threshold, question.left_out);
    return opinion(std::move(answer.judgement), answer.likeliest, answer.none_of_these);
  }
  if (!learned_.rows) return {};
  std::vector<std::size_t> silent(question.left_out.begin(), question.left_out.end());
  for (const detect::Match& tie : question.ties) silent.push_back(tie.b);
  auto answer = learned_.rows->ask(row, label, items_among(silent), threshold);
  return opinion(std::move(answer.judgement), answer.likeliest, answer.none_of_these);
}

void LabelJudge::save(FlatWriter& writer) const {
  each_field_of(outline_, writer);
  writer(labels_in_order_, columns_, style_columns_,
         learned_.rows ? learned_.rows->to_bytes() : std::string(), learned_.pieces.has_value());
  if (learned_.pieces) learned_.pieces->save(writer);
}

LabelJudge LabelJudge::load(FlatReader& reader) {
  LabelJudge judge;
  std::string rows;
  bool has_pieces = false;
  each_field_of(judge.outline_, reader);
  reader(judge.labels_in_order_, judge.columns_, judge.style_columns_, rows, has_pieces);
  if (!rows.empty()) judge.learned_.rows = detect::LabelModel::from_bytes(rows);
  if (has_pieces) judge.learned_.pieces = scanning::PieceJudge::load(reader);
  return judge;
}

}  // namespace oddnote::indexing
