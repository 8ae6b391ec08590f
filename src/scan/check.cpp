#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/parallel.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/audit.hpp"
#include "scan/jury.hpp"

namespace oddnote {
namespace {

std::vector<Item> upload_items(std::span<const std::filesystem::path> files, const std::string& label,
                               const Dataset& against) {
  std::set<std::string> taken;
  for (const Item& item : against.items) taken.insert(item.id);
  std::vector<Item> items;
  for (const auto& file : std::set<std::filesystem::path>(files.begin(), files.end())) {
    std::error_code error;
    if (!std::filesystem::exists(file, error))
      throw Error(fmt::format("{}: there is no such file", file.string()));
    std::string id = file;
    while (taken.contains(id)) id.insert(0, id.starts_with('/') ? "/" : "./");
    items.push_back({.id = id, .labels = {label}, .file = file});
  }
  return items;
}

// An upload that already lies in the collection's folder must not be found a repeat of itself.
void leave_out_uploads(std::span<const std::filesystem::path> files, Dataset& against) {
  if (against.form != Dataset::Form::files && against.form != Dataset::Form::folder) return;
  for (const auto& file : files) {
    std::erase_if(against.items, [&](const Item& item) {
      std::error_code ignored;
      return item.file.filename() == file.filename() && std::filesystem::equivalent(item.file, file, ignored);
    });
  }
}

void require_peers(const scanning::Collection& collection) {
  std::set<Medium> media;
  for (const auto& entry : collection.entries) {  // uploads come last
    if (!entry.upload) media.insert(entry.medium);
    if (entry.medium == Medium::none || media.contains(entry.medium)) continue;
    throw Error(fmt::format("{} holds {}, and the collection has none to compare it with", entry.item.id,
                            medium_name(entry.medium)));
  }
}

Checked check_entry(scanning::Collection& collection, const std::vector<scanning::Part>& parts,
                    std::size_t entry, const Options& options) {
  collection.parts.clear();
  for (const scanning::Part& part : parts) {
    const auto place = std::ranges::find(part.entries, entry);
    const auto members =
        std::ranges::count_if(part.entries, [&](std::size_t i) { return !collection.entries[i].upload; });
    if (place != part.entries.end())
      collection.parts.push_back(
          scanning::jury_for(part, members, place - part.entries.begin(), options.seed));
  }
  Report report = scanning::audit(collection, options, false);
  const std::string& id = collection.entries[entry].item.id;
  Checked result{std::move(*std::ranges::find(report.items, id, &ItemResult::id))};
  std::ranges::copy_if(report.findings, std::back_inserter(result.findings),
                       [&](const Finding& finding) { return finding.id == id; });
  const bool faulty = !result.findings.empty() && result.findings[0].kind != Kind::oddity;
  result.verdict = faulty ? kind_name(result.findings[0].kind) : result.item.score ? "ok" : "unjudged";
  return result;
}

}  // namespace

std::vector<Checked> check(std::span<const std::filesystem::path> files, const std::string& label,
                           Dataset against, const Options& options) {
  const auto has_label = [&](const Item& item) {
    return std::ranges::find(item.labels, label) != item.labels.end();
  };
  if (std::ranges::none_of(against.items, has_label))
    throw Error(fmt::format("the collection has no label '{}'", label));
  leave_out_uploads(files, against);
  std::vector<Item> uploads = upload_items(files, label, against);

  std::vector<Checked> results;
  run_with(options.threads, options.monitor, [&] {
    auto collection = scanning::load_collection(std::move(against), options, std::move(uploads));
    require_peers(collection);
    const std::vector<scanning::Part> parts = std::move(collection.parts);
    for (std::size_t i = 0; i < collection.entries.size(); ++i) {
      if (collection.entries[i].upload) results.push_back(check_entry(collection, parts, i, options));
    }
  });
  std::ranges::sort(results, {}, [](const Checked& result) { return result.item.id; });
  return results;
}

}  // namespace oddnote
