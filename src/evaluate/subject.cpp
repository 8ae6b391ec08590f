#include "evaluate/subject.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/wording.hpp"
#include "io/text.hpp"
#include "oddnote/error.hpp"

namespace oddnote::evaluating {
namespace {

std::vector<std::string> methods_for(const scanning::Part& part, const std::string& asked) {
  std::vector<std::string> methods = {"auto"};
  if (!part.has_sequences()) methods = {"robust-logit", "kmeans", "knn", "lof", "auto"};
  if (scanning::method_suits(asked, part) && std::ranges::find(methods, asked) == methods.end()) {
    methods.push_back(asked);
  }
  return methods;
}

Subject::View with_columns(const Subject::View& whole, std::string features,
                           bool (*keeps)(const std::string& name)) {
  Subject::View view{std::move(features), whole.part, whole.methods};
  std::erase_if(view.part.feature_names, [&](const std::string& name) { return !keeps(name); });
  std::vector<std::size_t> kept;
  for (std::size_t column = 0; column < whole.part.features.columns; ++column) {
    if (keeps(whole.part.feature_names[column])) kept.push_back(column);
  }
  view.part.features = whole.part.features.with_columns(std::move(kept));
  return view;
}

// So that the tables show what the model adds.
void add_view_without_model(Subject& subject) {
  Subject::View& whole = subject.views.back();
  Subject::View plain =
      with_columns(whole, whole.features, [](const std::string& name) { return !name.starts_with("model"); });
  whole.features += "+model";
  subject.views.insert(subject.views.end() - 1, std::move(plain));
}

// A scan gives the paper's methods the paper's features and `auto` its own, so audio is read both ways.
void add_paper_view(Subject& subject, Dataset dataset, Options options) {
  options.features = "paper";
  options.model.clear();
  scanning::Analysis analysis = scanning::analyse(std::move(dataset), options);
  const auto audio = std::ranges::find(analysis.parts, Medium::audio, &scanning::Part::medium);
  if (audio == analysis.parts.end() || audio->entries != subject.part().entries) {
    throw Error(fmt::format("{} changed while it was being read", subject.name));
  }
  std::vector<std::string> methods = std::exchange(subject.views[0].methods, {"auto"});
  subject.views.insert(subject.views.begin(), {"paper", std::move(*audio), std::move(methods)});
}

std::string feature_set_name(const scanning::Part& part, const Options& options) {
  if (part.has_sequences()) return std::string(medium_name(part.medium));
  if (part.medium != Medium::audio) return "all";
  return options.features.empty() ? "rich" : options.features;
}

}  // namespace

std::vector<Subject> load_subjects(Dataset dataset, const Options& options, std::vector<std::string>& notes) {
  const std::string name = dataset.name;
  const bool has_files = dataset.form == Dataset::Form::files || dataset.form == Dataset::Form::folder;
  const Dataset listing = has_files ? dataset : Dataset();
  Options reading = options;
  reading.method = "auto";
  reading.threshold.reset();
  scanning::Analysis analysis = scanning::analyse(std::move(dataset), reading);

  std::vector<Subject> subjects;
  std::size_t left_out = analysis.entries.size();
  for (scanning::Part& part : analysis.parts) {
    if (part.labels.size() < 2) continue;
    left_out -= part.entries.size();
    Subject& subject = subjects.emplace_back();
    subject.name = analysis.parts.size() == 1 ? name : fmt::format("{} ({})", name, medium_name(part.medium));
    for (const std::size_t entry : part.entries) subject.ids.push_back(analysis.entries[entry].item.id);
    Subject::View view{feature_set_name(part, options), {}, methods_for(part, options.method)};
    view.part = std::move(part);
    subject.views.push_back(std::move(view));
    if (subject.part().medium != Medium::audio) continue;
    if (options.features.empty()) add_paper_view(subject, listing, reading);
    if (!options.model.empty()) add_view_without_model(subject);
  }
  if (subjects.empty()) throw Error(fmt::format("{} needs two labels or more to plant a wrong one", name));
  if (left_out > 0) {
    notes.push_back(
        fmt::format("{}: left out {} that cannot be judged against another label; a scan says why.", name,
                    counted(left_out, "item")));
  }
  return subjects;
}

Subject without_items(const Subject& subject, const std::vector<bool>& dropped) {
  Subject rest{subject.name};
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < subject.ids.size(); ++i) {
    if (!dropped[i]) rest.ids.push_back(subject.ids[kept.emplace_back(i)]);
  }
  for (const Subject::View& view : subject.views)
    rest.views.push_back({view.features, view.part.among(kept), view.methods});
  return rest;
}

Subject mfcc_only(const Subject& subject) {
  const Subject::View& whole = subject.views.front();
  Subject::View narrow = with_columns(whole, "mfcc", [](const std::string& name) {
    return io::lower(name).find("mfcc") != std::string::npos;
  });
  const std::size_t columns = narrow.part.features.columns;
  if (columns == 0 || columns == whole.part.features.columns) return {};
  return {subject.name, subject.ids, {std::move(narrow)}};
}

}  // namespace oddnote::evaluating
