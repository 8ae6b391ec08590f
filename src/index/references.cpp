#include "index/references.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include "core/disjoint_sets.hpp"
#include "core/parallel.hpp"
#include "core/span_length.hpp"
#include "core/wording.hpp"
#include "index/open.hpp"
#include "oddnote/oddnote.hpp"
#include "scan/copy_proof.hpp"
#include "scan/findings/findings.hpp"
#include "scan/load/new_items.hpp"

namespace oddnote::indexing {
namespace {

namespace fs = std::filesystem;

// The input and its reference must be decoded and read in the same way. A report has its own options for all
// else.
std::shared_ptr<const Snapshot> open_reference(const fs::path& path, const Options& of_input) {
  Options options{.versions = of_input.versions,
                  .track = of_input.track,
                  .versions_by = of_input.versions_by,
                  .threads = of_input.threads,
                  .cache = of_input.cache,
                  .remote = of_input.remote};
  if (report_named(path)) return open_index(path, options);
  std::tie(options.features, options.model, options.table) =
      std::tie(of_input.features, of_input.model, of_input.table);
  Options as_read;
  Dataset dataset = scanning::read_like_the_collection(
      options, [&](const Options& alike) { return read_dataset(path, as_read = alike); });
  return build_index(std::move(dataset), as_read);
}

std::string short_name(const Snapshot& index) {
  const fs::path name = index.head.source.path.filename();
  return name.empty() || !index.head.source.inputs.empty() ? "reference" : name.string();
}

Finding proved_repeat(const Entry& item, const Hit& hit, scanning::ClipComparer& compare) {
  const Entry& other = *hit.other;
  if (!hit.is_excerpt) {
    const auto proved = scanning::prove_repeat(item, other, hit.match, true, compare);
    const bool as_asked = proved && proved->a == hit.match.a;
    return scanning::repeat_finding(item, other,
                                    as_asked ? *proved : detect::as_variant(hit.match, "it holds more"));
  }
  detect::Match match = hit.match;
  match.cause = RuleId::repeat_overlap;
  Finding finding = scanning::repeat_finding(item, other, match);
  finding.reason = fmt::format("It holds all of {}, and more.", other.item.id);
  if (!item.content.clip) finding.evidence = "All the notes of the other are among its own.";
  return finding;
}

void require_comparable(const Reference& reference, std::span<const Entry> entries) {
  const auto fits = [&](const Entry& entry) { return is_comparable(*reference.index, entry.content); };
  if (std::ranges::any_of(entries, fits)) return;
  std::vector<std::string> media;
  for (const Medium medium : reference.index->base->catalogue.media())
    media.emplace_back(medium_name(medium));
  throw Error(fmt::format("the reference {} holds {}, and the input has none to compare it with",
                          reference.index->head.input, media.empty() ? "no readable item" : listed(media)));
}

// The reference's index knows a jingle only by its own clips. Those of the input count too, where they hold
// one stretch of a reference's clip amid other sound, and are no copies of each other.
void leave_out_jingles(const scanning::Analysis& analysis, std::vector<std::vector<Hit>>& hits) {
  const detect::MatchLimits limits;
  const auto stretch_of = [&](std::size_t entry, const Hit& hit) -> std::optional<Span> {
    const auto &own = analysis.entries[entry].content.clip, &other = hit.other->content.clip;
    if (!own || !other || hit.match.cause != RuleId::repeat_overlap) return std::nullopt;
    const double longest = std::min(limits.jingle_seconds,
                                    limits.jingle_share * std::min(own->info.seconds, other->info.seconds));
    return length_of(hit.match.overlap) <= longest ? std::optional(detect::reversed(hit.match).overlap)
                                                   : std::nullopt;
  };
  DisjointSets copies(hits.size());
  for (const detect::Match& repeat : analysis.repeats) {
    if (repeat.cause != RuleId::repeat_overlap) copies.join(repeat.a, repeat.b);
  }
  std::map<std::string, std::vector<std::pair<Span, std::size_t>>> holders;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    for (const Hit& hit : hits[i]) {
      if (const auto stretch = stretch_of(i, hit))
        holders[hit.other->item.id].emplace_back(*stretch, copies.find(i));
    }
  }
  for (std::size_t i = 0; i < hits.size(); ++i) {
    std::erase_if(hits[i], [&](const Hit& hit) {
      const std::optional<Span> own = stretch_of(i, hit);
      if (!own) return false;
      std::set<std::size_t> distinct;
      for (const auto& [stretch, holder] : holders[hit.other->item.id]) {
        if (std::abs(stretch.start - own->start) < detect::kJingleEdge &&
            std::abs(stretch.end - own->end) < detect::kJingleEdge)
          distinct.insert(holder);
        if (std::ssize(distinct) + 1 >= limits.jingle_clips) return true;
      }
      return false;
    });
  }
}

}  // namespace

std::vector<Reference> open_references(const Options& options, std::shared_ptr<const Snapshot> first) {
  std::vector<Reference> references;
  if (first) references.push_back({"", std::move(first)});
  for (const fs::path& path : options.against) references.push_back({"", open_reference(path, options)});
  for (const auto& index : options.references) references.push_back({"", index->snapshot()});
  std::set<std::string> taken;
  for (Reference& reference : references) {
    const std::string name = reference.name = short_name(*reference.index);
    for (int n = 2; !taken.insert(reference.name).second; ++n) reference.name = fmt::format("{}~{}", name, n);
  }
  return references;
}

Hit named_in(const Reference& reference, Hit hit) {
  if (reference.name.empty()) return hit;
  const auto other = std::make_shared<Entry>(*hit.other);
  other->item.id.insert(0, reference.name + '/');
  hit.other = other;
  return hit;
}

Finding hit_finding(const Entry& item, const Hit& hit, scanning::ClipComparer& compare) {
  if (hit.passage) {
    Finding finding = scanning::passage_finding(item, hit.other->item.id, *hit.passage);
    finding.other_label = hit.other->label();
    return finding;
  }
  if (hit.match.cause == RuleId::unknown) return scanning::version_finding(item, *hit.other, hit.match);
  return proved_repeat(item, hit, compare);
}

Finding as_leak(Finding finding) {
  finding.evidence = finding.reason + (finding.evidence.empty() ? "" : " " + finding.evidence);
  const char* what = finding.rule == RuleId::version_passage ? "a passage of"
                     : finding.kind == Kind::version         ? "a version of"
                     : finding.rule == RuleId::repeat_overlap || finding.rule == RuleId::repeat_excerpt
                         ? "part of"
                         : "a copy of";
  finding.reason = fmt::format("It holds {} {}, which is in a reference.", what, finding.other_id);
  return finding_of(RuleId::leak_reference, std::move(finding));
}

void leave_out_references(std::span<const Reference> references, scanning::Contents& contents) {
  std::unordered_set<std::string> ids;
  std::erase_if(contents.items, [&](const scanning::Entry& entry) {
    const auto has_it = [&](const Reference& each) { return !each.index->base->with_file_of(entry).empty(); };
    return std::ranges::any_of(references, has_it) && ids.insert(entry.item.id).second;
  });
  if (ids.empty()) return;
  if (contents.items.empty())
    throw Error("all of the input lies in a reference, so there is nothing to scan");
  std::erase_if(contents.remarks.findings, [&](const Finding& finding) { return ids.contains(finding.id); });
  contents.remarks.notes.push_back(
      fmt::format("Left out {} whose files are those of a reference.", counted(ids.size(), "item")));
}

Contamination find_contamination(std::span<const Reference> references, const scanning::Analysis& analysis) {
  Contamination found;
  const std::span<const Entry> entries = analysis.entries;
  for (const Reference& reference : references) {
    require_comparable(reference, entries);
    const Translator translate(*reference.index, analysis);
    std::vector<std::vector<Hit>> hits(entries.size());
    std::vector<char> shares_file(entries.size());
    parallel_for("Comparing with the reference", entries.size(), [&](std::size_t i) {
      shares_file[i] = reference.index->base->with_file_of(entries[i]).empty() ? 0 : 1;
      if (entries[i].review().dropped) return;
      Answer answer = look_up(*reference.index, translate(i), *analysis.compare, {});
      for (std::vector<Hit>* some : {&answer.repeats, &answer.versions, &answer.passages})
        std::ranges::move(*some, std::back_inserter(hits[i]));
    });
    leave_out_jingles(analysis, hits);

    std::unordered_set<std::string_view> ids;
    std::vector<std::size_t> leaking;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      for (const Hit& hit : hits[i]) ids.insert(hit.other->item.id);
      if (!hits[i].empty()) leaking.push_back(i);
      if (shares_file[i] != 0) found.shared_files.push_back(entries[i].item.id);
    }
    found.results.push_back({reference.name, reference.index->size(), ids.size(), leaking.size()});
    const std::size_t first = found.findings.size();
    found.findings.resize(first + leaking.size());
    parallel_for(leaking.size(), [&](std::size_t k) {
      const Hit closest = named_in(reference, hits[leaking[k]][0]);
      found.findings[first + k] =
          as_leak(hit_finding(*translate(leaking[k]).entry, closest, *analysis.compare));
    });
  }
  return found;
}

}  // namespace oddnote::indexing
