// `check`: looks new items up in the indexes, and gives each its findings and its verdict.
#include "index/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/parallel.hpp"
#include "dataset/account.hpp"
#include "dataset/splits.hpp"
#include "index/check_labels.hpp"
#include "index/open.hpp"
#include "scan/findings/findings.hpp"
#include "scan/gates.hpp"
#include "scan/option_words.hpp"

namespace oddnote::indexing {
namespace {

constexpr std::size_t kMostNamed = 3;  // of each of repeats, versions and passages
constexpr std::size_t kClipsOfALabel = 50;

// A few items are decoded faster than the cache is opened and written.
bool uses_cache(const Dataset& items, const Options& options) {
  constexpr std::size_t kFewItems = 8;
  return options.cache && items.items.size() > kFewItems;
}

bool is_across_splits(const Item& a, const Item& b) {
  return !a.split.empty() && !b.split.empty() && !dataset::same_split(a.split, b.split);
}

// Recordings of the collection, which show what is usual in it and under the item's label.
std::vector<std::shared_ptr<const Entry>> usual_clips(const Shard& shard, const Entry& item) {
  const std::span<const std::size_t> any = shard.catalogue.some_clips();
  std::set<std::size_t> entries(any.begin(), any.end());
  if (!item.labels().empty()) {
    const Catalogue::Postings mates = shard.catalogue.with_label(item.labels()[0]);
    for (const std::size_t place : spread_over(mates.size(), kClipsOfALabel))
      entries.insert(mates[place].item);
  }
  std::vector<std::shared_ptr<const Entry>> clips;
  for (const std::size_t entry : entries) {
    if (auto peer = shard.records[entry]; peer->content.clip) clips.push_back(std::move(peer));
  }
  return clips;
}

// One of the item's groups, such as its artist, stands in another split.
std::optional<Finding> group_leak(const Reference& reference, const Entry& item, const Answer& answer) {
  for (const Membership& membership : item.item.groups) {
    for (const auto& [shard, left_out, ties] : answer.shards) {
      for (const std::string& split : shard->catalogue.splits()) {
        if (dataset::same_split(split, item.item.split)) continue;
        for (const auto& member : shard->catalogue.in_group(item.item, membership, split)) {
          if (std::ranges::binary_search(left_out, member.item)) continue;
          const RuleId rule = membership.grouping == "artist" ? RuleId::leak_artist : RuleId::leak_group;
          const Hit hit = named_in(reference, {shard->records[member.item]});
          return scanning::leak_finding(item, hit.other->item, rule, membership.grouping);
        }
      }
    }
  }
  return std::nullopt;
}

class Checker {
 public:
  Checker(std::vector<Reference> references, scanning::Analysis items, const Options& options)
      : references_(std::move(references)), items_(std::move(items)), options_(options) {
    if (references_.size() == 1) references_[0].name.clear();
    for (const Reference& reference : references_) translators_.emplace_back(*reference.index, items_);
    // Without splits, a repeat counts as a leak only if `--select` or `--fail-on` names leaks.
    for (const auto* words : {&options.select, &options.fail_on})
      as_leaks_ |= std::ranges::count(*words, "leak") + std::ranges::count(*words, "leak/reference") > 0;
  }

  std::vector<Checked> check() {
    require_comparable();
    require_live_gate();
    for (const Reference& reference : references_) {
      if (items_.selection.judges_labels()) reference.index->learn();
    }
    find_own_faults();
    std::vector<Checked> results(items_.entries.size());
    parallel_for("Checking", results.size(), [&](std::size_t i) { results[i] = check_one(i); });
    std::ranges::sort(results, {}, [](const Checked& result) { return std::string_view(result.item.id); });
    return results;
  }

 private:
  bool is_comparable_anywhere(const Entry& item) const {
    return std::ranges::any_of(references_, [&](const Reference& each) {
      return is_comparable(*each.index, item.content) || each.index->size() == 0;
    });
  }

  void require_comparable() const {
    const auto is_read = [](const Entry& item) { return item.content.medium != Medium::none; };
    const auto first = std::ranges::find_if(items_.entries, is_read);
    if (first == items_.entries.end() ||
        std::ranges::any_of(items_.entries, [&](const Entry& item) { return is_comparable_anywhere(item); }))
      return;
    throw Error(fmt::format("{} holds {}, and the collection has none to compare it with", first->item.id,
                            medium_name(first->content.medium)));
  }

  void require_live_gate() const {
    scanning::GateInputs inputs = scanning::gate_inputs(items_.entries);
    inputs.reference = true;
    inputs.labels_to_learn_from = inputs.splits = false;
    const auto has_split = [](const Entry& item) { return !item.item.split.empty(); };
    for (const Reference& reference : references_) {
      inputs.labels_to_learn_from |= reference.index->base->catalogue.has_labels();
      inputs.splits |= !reference.index->base->catalogue.splits().empty() &&
                       std::ranges::any_of(items_.entries, has_split);
    }
    scanning::check_gate(options_, inputs);
  }

  // The findings that need no index: faults from reading, and new items that repeat each other.
  void find_own_faults() {
    for (Finding& finding : items_.remarks.findings) read_faults_.emplace(finding.id, finding);
    if (items_.entries.size() < 2) {
      items_.compare = std::make_shared<scanning::ClipComparer>(options_.cache);
      return;
    }
    scanning::find_damage_and_repeats(items_, options_);
    const scanning::KeeperChoice keepers(items_, options_);
    const std::vector<scanning::Standing> standings(items_.entries.size());
    for (const detect::Match& match : keepers.copies(scanning::entries_in(items_.entries), standings))
      copies_.emplace(match.a,
                      scanning::repeat_finding(items_.entries[match.a], items_.entries[match.b], match));
  }

  void add_hits(const Reference& reference, const Entry& item, const Answer& answer,
                std::vector<Finding>& findings) const {
    const auto judge = reference.index->base->judge_of(item.content.medium);
    const bool labels_name_pieces = items_.selection.judges_labels() && judge && judge->judges_pieces();
    bool leaks = false;
    for (const std::vector<Hit>* hits : {&answer.repeats, &answer.versions, &answer.passages}) {
      const bool repeats = hits == &answer.repeats;
      std::size_t named = 0;
      for (const Hit& found : *hits) {
        const bool crosses = !leaks && !found.passage && is_across_splits(item.item, found.other->item);
        const bool contaminates =
            !leaks && as_leaks_ && (item.item.split.empty() || found.other->item.split.empty());
        const bool is_news =
            named < kMostNamed && (repeats || !labels_name_pieces || !item.shares_a_label(*found.other));
        if (!crosses && !contaminates && !is_news) continue;
        const Hit hit = named_in(reference, found);
        const Finding finding = hit_finding(item, hit, *items_.compare);
        if (is_news) findings.push_back(finding), ++named;
        if (contaminates) findings.push_back(as_leak(finding));
        if (crosses)
          findings.push_back(scanning::leak_finding(item, hit.other->item,
                                                    repeats ? RuleId::leak_repeat : RuleId::leak_version));
        leaks = leaks || crosses || contaminates;
      }
    }
    if (item.item.split.empty()) return;
    if (std::optional<Finding> leak = group_leak(reference, item, answer))
      findings.push_back(std::move(*leak));
  }

  // The first that has the item's label, or else the first that has labels of its medium.
  std::size_t labelling_reference(const Entry& item) const {
    const auto rank = [&](const Reference& reference) {
      const auto judge = reference.index->base->judge_of(item.content.medium);
      if (judge == nullptr || judge->outline().labels.empty()) return 0;
      return !item.labels().empty() && judge->has_label(item.labels()[0]) ? 2 : 1;
    };
    return std::ranges::max_element(references_, {}, rank) - references_.begin();
  }

  Checked check_one(std::size_t i) const {
    const Entry& item = items_.entries[i];
    const std::size_t labelling = labelling_reference(item);
    const Shard& home = *references_[labelling].index->base;
    scanning::Damage damage =
        scanning::find_damage({&item, 1}, item.content.clip ? usual_clips(home, item)
                                                            : std::vector<std::shared_ptr<const Entry>>());
    std::string& unjudged = damage.unjudged[0];
    if (unjudged.empty() && !is_comparable_anywhere(item))
      unjudged = fmt::format("the collection has no {} to compare it with", medium_name(item.content.medium));
    Checked result{scanning::item_result(item, item.label(), unjudged), std::move(damage.findings)};
    for (auto [fault, end] = read_faults_.equal_range(item.item.id); fault != end; ++fault)
      result.findings.push_back(fault->second);

    bool judged = unjudged.empty();
    const scanning::Selection& selection = items_.selection;
    const bool passages = selection.covers(RuleId::version_passage) || as_leaks_;
    for (std::size_t r = 0; r < references_.size(); ++r) {
      const Member member = translators_[r](i);
      const Answer answer = look_up(*references_[r].index, member, *items_.compare, {true, passages});
      add_hits(references_[r], *member.entry, answer, result.findings);
      if (item.content.score && passages)
        result.item.found_elsewhere =
            std::max(result.item.found_elsewhere.value_or(0), answer.found_elsewhere);
      if (r == labelling && judged && selection.judges_labels())
        judged = check_labels(references_[r], member, answer, options_, result);
    }
    if (const auto copy = copies_.find(i);
        copy != copies_.end() && std::ranges::count(result.findings, Kind::repeat, &Finding::kind) == 0)
      result.findings.push_back(copy->second);

    std::erase_if(result.findings, [&](const Finding& finding) { return !selection.covers(finding); });
    std::ranges::stable_sort(result.findings, {}, &Finding::kind);
    result.failed = selection.fails_on(result.findings);
    const auto fault = std::ranges::find_if(
        result.findings, [](const Finding& finding) { return rule_of(finding.rule).counts_for_any(); });
    result.verdict = fault != result.findings.end() ? kind_name(fault->kind) : judged ? "ok" : "unjudged";
    return result;
  }

  std::vector<Reference> references_;
  scanning::Analysis items_;
  const Options& options_;
  std::vector<Translator> translators_;
  std::multimap<std::string, Finding> read_faults_;
  std::map<std::size_t, Finding> copies_;
  bool as_leaks_ = false;
};

}  // namespace

Options options_for_call(const Snapshot& index, const Options& given) {
  Options options = given;
  options.table = {};  // these options only apply to listing the items
  options = scanning::options_of(index.head, std::move(options));
  if (shaping_options(options) != shaping_options(index.options))
    throw Error("the index was built with other options; only the rules and the threshold can change");
  if (options.fail_on.empty()) options.fail_on = index.options.fail_on;
  options.cache = options.cache && index.options.cache;
  options.verdicts.clear();
  scanning::check_options(options);
  return options;
}

scanning::Analysis read_items(Dataset items, const Options& call) {
  Options options = call;
  options.cache = uses_cache(items, call);
  options.table.probabilities = options.table.probabilities && items.features.columns > 0;
  // The tags of a score are read with its notes, and must not replace a label that was offered.
  if (dataset::has_labels(items)) options.table.label_from.clear();
  items.unlisted.clear();
  return scanning::collect(scanning::read_for_analysis(std::move(items), options), options);
}

std::vector<Checked> check_items(std::shared_ptr<const Snapshot> index, Dataset items, const Options& given) {
  Options options = options_for_call(*index, given);
  const bool cache = uses_cache(items, options);
  scanning::Analysis entries = read_items(std::move(items), options);
  std::vector<Reference> references = open_references(options, std::move(index));
  options.cache = cache;
  return Checker(std::move(references), std::move(entries), options).check();
}

}  // namespace oddnote::indexing
